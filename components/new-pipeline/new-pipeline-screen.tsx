'use client';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { partition } from 'es-toolkit';
import { ArrowRight } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useQueryState } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { callApi } from '@/components/api/call-api';
import { useApiQuery } from '@/components/api/hooks';
import { ConnectionDialog } from '@/components/connections/connection-dialog';
import { useCan } from '@/components/shell/use-actor';
import { Button, LinkButton } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { EmptyState } from '@/components/ui/empty-state';
import { ErrorNotice } from '@/components/ui/error-notice';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { suggestIndexes } from '@/lib/model/api/catalog';
import { listConnections, type ConnectionView } from '@/lib/model/api/connections';
import { createPipeline } from '@/lib/model/api/pipelines';
import type { ConnectionType } from '@/lib/model/connections/connection';
import type { TableName } from '@/lib/model/definition/relation';
import { unusedName } from '@/lib/model/edits/fields';
import { indexName } from '@/lib/model/engines/index-targets';
import { shortName } from '@/lib/model/suggestions/table-names';
import { ConnectionChoice } from './connection-choice';
import { TableChoice } from './table-choice';
import { useFreePrefix } from './use-free-prefix';

export function NewPipelineScreen(): ReactNode {
  const connections = useApiQuery(listConnections, {});
  const mayEdit = useCan('editor');
  const importLink = (
    <LinkButton variant="ghost" href="/pipelines/import">
      Import a file instead
    </LinkButton>
  );
  return (
    <Page
      narrow
      title="New pipeline"
      breadcrumbs={[{ label: 'Pipelines', href: '/pipelines' }]}
      actions={mayEdit && importLink}
    >
      {mayEdit ? (
        <QueryState query={connections}>{({ items }) => <NewPipelineForm connections={items} />}</QueryState>
      ) : (
        <EmptyState title="Only editors and admins create pipelines">Ask an admin to change your role.</EmptyState>
      )}
    </Page>
  );
}

function NewPipelineForm({ connections }: { connections: ConnectionView[] }): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const [sourceName, setSourceName] = useQueryState('source');
  const [destinationName, setDestinationName] = useQueryState('destination');
  const [tables, setTables] = useState<TableName[]>([]);
  const [adding, setAdding] = useState<ConnectionType>();
  const [mirrorOne, setMirrorOne] = useState(false);
  const [typed, setTyped] = useState({ name: '', prefix: '' });

  const [databases, engines] = partition(connections, ({ settings }) => settings.type === 'postgres');
  const sources = [...databases, ...engines.filter(({ settings }) => settings.type !== 'stdout')];
  const source = sources.find(({ name }) => name === sourceName) ?? databases[0];
  const destination =
    engines.find(({ name }) => name === destinationName) ?? engines.find((engine) => engine !== source) ?? engines[0];
  const mirror = mirrorOne || tables.length > 1;
  const entries = tables.map((table) => ({ ...table, name: shortName(table) }));
  const free = useFreePrefix(source?.name ?? '', destination, entries);
  const prefix = typed.prefix.trim() || free.prefix;
  const pipelineNames = sources.flatMap(({ usedBy }) => usedBy.map(({ name }) => name));
  const freeName = unusedName(
    tables.length > 1 ? `${source?.name}-mirror` : (entries[0]?.name ?? 'pipeline'),
    pipelineNames,
  );
  const type = destination?.settings.type;
  const index = entries[0] && type && type !== 'postgres' && indexName(entries[0], { type, prefix });

  const create = useMutation({
    async mutationFn([from, to]: [ConnectionView, ConnectionView]) {
      const { items: indexes } = await callApi(suggestIndexes, { params: { id: from.id }, body: { tables, mirror } });
      const destinations = [{ connection: to.name, ...(prefix !== from.name && { indexPrefix: prefix }) }];
      const definition = { name: typed.name.trim() || freeName, source: from.name, destinations, indexes };
      return callApi(createPipeline, { body: { definition } });
    },
    onSuccess({ id }) {
      void client.invalidateQueries({ queryKey: ['GET'], refetchType: 'none' });
      router.push(`/pipelines/${id}/edit`);
    },
  });
  const busy = create.isPending || create.isSuccess;

  function chooseSource(name: string): void {
    setTables([]);
    void setSourceName(name);
  }
  const chooseDestination = (name: string): void => void setDestinationName(name);

  // The dialog has a form of its own, whose events would bubble to this one.
  const dialog = adding && (
    <ConnectionDialog
      type={adding}
      onClose={() => setAdding(undefined)}
      onSaved={({ name, settings }) =>
        (settings.type === 'postgres' || (adding === 'postgres' && settings.type !== 'stdout' && engines.length > 0)
          ? chooseSource
          : chooseDestination)(name)
      }
    />
  );
  return (
    <>
      {dialog}
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (source && destination) create.mutate([source, destination]);
        }}
      >
        <ConnectionChoice
          role="Source"
          connections={sources}
          chosen={source}
          onChange={chooseSource}
          onAdd={() => setAdding('postgres')}
        />
        {source && (
          <TableChoice
            key={source.id}
            sourceId={source.id}
            ofIndexes={!databases.includes(source)}
            chosen={tables}
            onChange={setTables}
          />
        )}
        <ConnectionChoice
          role="Destination"
          connections={engines}
          chosen={destination}
          onChange={chooseDestination}
          onAdd={() => setAdding('meilisearch')}
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <FormField label="Pipeline name">
            <Input
              value={typed.name}
              placeholder={freeName}
              onChange={(event) => setTyped({ ...typed, name: event.target.value })}
            />
          </FormField>
          <FormField
            label="Index prefix"
            hint={index && `Writes to ${index}${tables.length > 1 ? ` and ${tables.length - 1} more` : ''}.`}
          >
            <Input
              value={typed.prefix}
              placeholder={free.prefix}
              onChange={(event) => setTyped({ ...typed, prefix: event.target.value })}
            />
          </FormField>
        </div>
        <div className="sticky bottom-0 -mx-4 -mb-4 flex flex-wrap items-center justify-between gap-3 border-t bg-canvas px-4 py-3 md:mx-0 md:-mb-6 md:px-0">
          {create.error && <ErrorNotice error={create.error} className="w-full" />}
          <Checkbox
            label="Mirror the table"
            hint="Every column, new ones too, except what looks secret."
            checked={mirror}
            disabled={tables.length > 1}
            onChange={setMirrorOne}
            className="flex-1 basis-32"
          />
          <Button
            type="submit"
            variant="primary"
            loading={busy}
            disabled={!destination || tables.length === 0 || !free.ready}
          >
            Open the editor <ArrowRight />
          </Button>
        </div>
      </form>
    </>
  );
}
