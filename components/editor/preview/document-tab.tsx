import { keepPreviousData } from '@tanstack/react-query';
import { FileQuestion } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-box';
import { EmptyState } from '@/components/ui/empty-state';
import { within } from '@/components/ui/json-lines';
import { JsonView } from '@/components/ui/json-view';
import { Notice } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { Select } from '@/components/ui/select';
import { previewMapping } from '@/lib/model/api/mappings';
import { entryName } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import type { PreviewedDocument } from '@/lib/model/documents/preview';
import { entryPath, namesAt } from '@/lib/model/edits/outline';
import { formatBytes, formatDuration } from '@/lib/model/format';
import { useActions, useEditor } from '../state/editor-context';
import { linkedPath } from '../state/url-state';
import { useTable } from '../state/use-catalog';
import { KeyStepper } from './key-stepper';
import { PreviewFrame, useDestination, useEntryRequest } from './preview-frame';

interface DocumentTabProps {
  chosen?: string[];
  onChoose(key?: string[]): void;
}

export function DocumentTab({ chosen, onChoose }: DocumentTabProps): ReactNode {
  const { entry } = useEditor();
  const { body, behind } = useEntryRequest(useDestination());
  const primaryKey = useTable(tableOf(entry)).data?.primaryKey;
  const columns = entry.key ?? primaryKey ?? ['key'];
  const key = chosen?.length === Math.max(columns.length, 1) ? chosen : undefined;
  const preview = useApiQuery(
    previewMapping,
    { body: { ...body, key } },
    { placeholderData: keepPreviousData, gcTime: 0 },
  );
  const [passage, setPassage] = useState('0');
  const documents = preview.data?.documents ?? [];
  const document = documents[Number(passage)] ?? documents[0];

  const footer = document?.json && (
    <>
      <span>
        {formatBytes(document.bytes)}, built in {formatDuration(preview.data?.elapsedMs ?? 0)}
      </span>
      <span className="ml-auto truncate font-mono">{document.id && `id ${document.id}`}</span>
      <CopyButton label="document" text={document.json} />
    </>
  );
  const tools = <KeyStepper columns={columns} asked={key} preview={preview.data} onChange={onChoose} />;
  const empty = (
    <EmptyState
      icon={<FileQuestion />}
      title={key ? 'No row has this key' : 'No row becomes a document'}
      action={key && <Button onClick={() => onChoose(undefined)}>Show the first row</Button>}
    >
      {key ? undefined : 'The table is empty, or its filters exclude every row. Enter a key to see which rule does.'}
    </EmptyState>
  );
  return (
    <PreviewFrame tools={tools} footer={footer} busy={behind || preview.isFetching}>
      {preview.data?.caveat && <p className="border-b px-4 py-2 text-xs text-muted">{preview.data.caveat}</p>}
      {documents.length > 1 && (
        <div className="shrink-0 border-b px-3 py-1.5">
          <Select
            aria-label="Passage"
            className="h-7 text-xs"
            value={`${documents.indexOf(document!)}`}
            options={documents.map((_, at) => ({ value: `${at}`, label: `Passage ${at + 1}` }))}
            onChange={setPassage}
          />
        </div>
      )}
      <QueryState query={preview}>{() => (document ? <Document document={document} /> : empty)}</QueryState>
    </PreviewFrame>
  );
}

function Document({ document: { json, excluded, rejection, truncated } }: { document: PreviewedDocument }): ReactNode {
  const { pipeline, entry, position, selected } = useEditor();
  const { select } = useActions();
  const names = namesAt(pipeline, selected);
  const show = (label: string, field?: string): ReactNode => (
    <Button
      size="sm"
      onClick={() => select(field ? linkedPath(pipeline, entryName(entry), field) : entryPath(position), true)}
    >
      {label}
    </Button>
  );
  return (
    <>
      {excluded && (
        <Notice title="Not in the index" className="m-3" actions={show('Show the rule')}>
          <p>{excluded.message}</p>
        </Notice>
      )}
      {rejection && (
        <Notice
          tone="danger"
          title="This document would be rejected"
          className="m-3"
          actions={rejection.field && show(`Show ${rejection.field}`, rejection.field)}
        >
          <p>{rejection.reason}</p>
        </Notice>
      )}
      {truncated && (
        <Notice tone="warning" title="This document is large, so the preview is cut short." className="m-3" />
      )}
      {json && <JsonView aria-label="Document" text={json} highlight={within(names)} className="min-h-0 flex-1" />}
    </>
  );
}
