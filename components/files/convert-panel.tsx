'use client';
import { unionBy } from 'es-toolkit';
import { FileText, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { Button, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ErrorNotice } from '@/components/ui/error-notice';
import { FormField } from '@/components/ui/form-field';
import { Input, Textarea } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { Select, type SelectOption } from '@/components/ui/select';
import { listConnections, type ConnectionView } from '@/lib/model/api/connections';
import { importFiles, type Imported } from '@/lib/model/api/files';
import type { ForeignFile, ImportEngine, ImportTool } from '@/lib/model/import/conversion';
import { FilePicker } from './file-picker';

const TOOLS = {
  pgsync: {
    title: "PGSync's schema.json",
    description: 'Choose the file, or paste it.',
    accept: '.json',
    pastedName: 'schema.json',
  },
  flusso: {
    title: "flusso's configuration",
    description: 'Choose flusso.toml together with its *.schema.yml files, or choose or paste one schema file.',
    accept: '.toml,.yml,.yaml',
    pastedName: 'documents.schema.yml',
  },
};

const ENGINES: SelectOption<ImportEngine>[] = [
  { value: 'opensearch', label: 'OpenSearch' },
  { value: 'elasticsearch', label: 'Elasticsearch' },
];

/** All that was entered. The page holds it, so that it outlasts a look at another tab. */
export interface ConvertDraft {
  picked: ForeignFile[];
  pasted: string;
  name: string;
  source: string;
  destination: string;
  engine: ImportEngine;
}

const EMPTY: ConvertDraft = { picked: [], pasted: '', name: '', source: '', destination: '', engine: 'opensearch' };

interface ConvertPanelProps {
  tool: ImportTool;
  draft?: ConvertDraft;
  onChange(draft: ConvertDraft): void;
  onConverted(imported: Imported): void;
}

export function ConvertPanel({ tool, draft = EMPTY, onChange, onConverted }: ConvertPanelProps): ReactNode {
  const { title, description, accept, pastedName } = TOOLS[tool];
  const multiple = tool === 'flusso';
  const { picked, pasted, name, source, destination, engine } = draft;
  // A stored destination has its own type, and flusso writes only to OpenSearch.
  const asksEngine = tool === 'pgsync' && !destination;
  const change = (part: Partial<ConvertDraft>): void => onChange({ ...draft, ...part });
  const connections = useApiQuery(listConnections, {});
  const convert = useApiMutation(importFiles, { refresh: false, onSuccess: onConverted });

  const files = picked.length > 0 ? picked : pasted.trim() ? [{ name: pastedName, text: pasted }] : [];
  const body = {
    tool,
    files,
    name: name.trim() || undefined,
    source: source || undefined,
    destination: destination || undefined,
    engine: asksEngine ? engine : undefined,
  };
  const add = (added: ForeignFile[]): void =>
    change({ picked: multiple ? unionBy(added, picked, (file) => file.name) : added });
  const choice = (key: 'source' | 'destination', items: ConnectionView[]): ReactNode => (
    <Select
      value={draft[key]}
      onChange={(value) => change({ [key]: value })}
      options={[
        { value: '', label: 'Declare one in the file' },
        ...items
          .filter(({ settings }) => (settings.type === 'postgres') === (key === 'source'))
          .map((item) => item.name),
      ]}
    />
  );

  return (
    <Card
      title={title}
      description={description}
      actions={<FilePicker accept={accept} multiple={multiple} onPick={add} />}
    >
      <div className="space-y-4">
        {picked.length > 0 ? (
          <ul aria-label="Chosen files" className="divide-y rounded-md border">
            {picked.map((file) => (
              <li key={file.name} className="flex items-center gap-2 py-1 pr-1 pl-3">
                <FileText className="size-4 shrink-0 text-muted" />
                <span className="min-w-0 flex-1 truncate font-mono text-xs">{file.name}</span>
                <IconButton
                  size="sm"
                  label={`Remove ${file.name}`}
                  onClick={() => change({ picked: picked.filter((other) => other !== file) })}
                >
                  <X />
                </IconButton>
              </li>
            ))}
          </ul>
        ) : (
          <Textarea
            aria-label={title}
            rows={14}
            wrap="off"
            className="font-mono text-xs"
            value={pasted}
            onChange={({ target }) => change({ pasted: target.value })}
          />
        )}
        <QueryState query={connections}>
          {({ items }) => (
            <div className="grid gap-4 md:auto-cols-fr md:grid-flow-col">
              <FormField label="Source" hint="A stored one supplies the types and joins.">
                {choice('source', items)}
              </FormField>
              <FormField label="Destination">{choice('destination', items)}</FormField>
              {asksEngine && (
                <FormField label="Engine" hint="The one that PGSync writes to.">
                  <Select value={engine} onChange={(value) => change({ engine: value })} options={ENGINES} />
                </FormField>
              )}
              <FormField label="Pipeline name" hint="Left empty, it gets a name of its own.">
                <Input value={name} onChange={({ target }) => change({ name: target.value })} />
              </FormField>
            </div>
          )}
        </QueryState>
        {convert.error && <ErrorNotice error={convert.error} />}
        <Button
          variant="primary"
          disabled={files.length === 0}
          loading={convert.isPending}
          onClick={() => convert.mutate({ body })}
        >
          Convert
        </Button>
      </div>
    </Card>
  );
}
