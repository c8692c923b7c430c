import { useQueries } from '@tanstack/react-query';
import { pick } from 'es-toolkit';
import { useMemo, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { CopyButton } from '@/components/ui/copy-box';
import { EmptyState } from '@/components/ui/empty-state';
import { JsonView } from '@/components/ui/json-view';
import { useDebounced } from '@/components/ui/use-debounced';
import { getExistingIndex } from '@/lib/model/api/mappings';
import type { EngineType } from '@/lib/model/connections/connection';
import { withAllColumns } from '@/lib/model/definition/all-columns';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import { sharingIndex } from '@/lib/model/definition/variants';
import { namesAt } from '@/lib/model/edits/outline';
import { engineOf } from '@/lib/model/engines/engine-of';
import { entryFor, indexName } from '@/lib/model/engines/index-targets';
import { hideSecrets } from '@/lib/model/engines/option-secrets';
import { engineTypeOf, useEditor } from '../state/editor-context';
import { tableQuery, useSourceId } from '../state/use-catalog';
import { IndexComparison } from './index-comparison';
import { PreviewFrame, useDestination, useVariant } from './preview-frame';

export function MappingTab(): ReactNode {
  const { pipeline, connections } = useEditor();
  const name = useDestination();
  const destination = pipeline.destinations.find(({ connection }) => connection === name);
  const type = engineTypeOf(connections, name);
  if (destination && type && engineOf(type).stores) return <Mapping destination={destination} type={type} />;
  return (
    <PreviewFrame>
      <EmptyState title="No mapping to show">
        {type ? `${engineOf(type).label} keeps no index.` : 'Add a destination under Settings.'}
      </EmptyState>
    </PreviewFrame>
  );
}

/** Derived here from the model alone, so it follows every keystroke and needs no server. */
function Mapping({ destination, type }: { destination: Destination; type: EngineType }): ReactNode {
  const { pipeline, entry: written, selected, readOnly } = useEditor();
  const entry = useVariant();
  const { connection, indexPrefix = '' } = destination;
  const sourceId = useSourceId();
  const sharing = sharingIndex(pipeline, entry);
  const tables = useQueries({ queries: sharing.map((each) => tableQuery(sourceId, tableOf(each))) });
  const entries = sharing.map((each, at) => {
    const table = tables[at]?.data;
    return entryFor(engineOf(type), {
      ...each,
      key: each.key ?? table?.primaryKey,
      fields: withAllColumns(each, table?.columns),
    });
  });

  // Only what names the index is sent, so the engine is not asked again with each edit.
  const naming = useMemo(() => {
    const indexes = [pick(written, ['name', 'index', 'schema', 'table', 'forEach'])];
    const definition = {
      name: 'unsaved',
      source: pipeline.source,
      destinations: [{ connection, indexPrefix }],
      indexes,
    };
    return { definition, index: entryName(entry), destination: connection };
  }, [written, entry, pipeline.source, connection, indexPrefix]);
  const inspection = useApiQuery(getExistingIndex, { body: useDebounced(naming, 300) }, { enabled: !readOnly });

  const engine = engineOf(type);
  const prefix = typeof indexPrefix === 'string' ? indexPrefix.trim() || pipeline.source : indexPrefix.env;
  // Only the server can read a prefix that comes from a variable.
  const name = inspection.data?.name ?? indexName(entry, { type, prefix });
  const plan = engine.plan({ name, destination, entries }, inspection.data?.existing ?? undefined);
  const text = JSON.stringify(hideSecrets(plan.mapping), null, 2);
  const names = namesAt(pipeline, selected);
  const unexpanded = sharing.some((each, at) => each.allColumns && !tables[at]?.data);
  const notes = unexpanded
    ? [...plan.notes, 'Mirrored columns are missing here until the source can be read.']
    : plan.notes;

  const tools = (
    <span className="flex min-w-0 items-center gap-1">
      <span title="The index's name" className="truncate font-mono text-xs">
        {name}
      </span>
      <CopyButton label="mapping" text={text} />
    </span>
  );
  return (
    <PreviewFrame tools={tools}>
      <div
        tabIndex={0}
        className="max-h-[45%] shrink-0 space-y-2 overflow-y-auto border-b px-4 py-3 text-xs -outline-offset-2 empty:hidden"
      >
        {!readOnly && <IndexComparison inspection={inspection} engine={engine} plan={plan} />}
        {notes.map((note) => (
          <p key={note} className="text-muted">
            {note}
          </p>
        ))}
      </div>
      <JsonView
        aria-label="Mapping"
        text={text}
        highlight={(line) => names.length > 0 && engine.concerns(line, names)}
        subject={names}
        className="min-h-0 flex-1"
      />
    </PreviewFrame>
  );
}
