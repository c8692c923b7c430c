'use client';
import { ChevronRight, Download, Inbox, RotateCw } from 'lucide-react';
import Link from 'next/link';
import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiPages, useApiQuery } from '@/components/api/hooks';
import { traceHref } from '@/components/inspection/trace-params';
import { useCan } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { EmptyState } from '@/components/ui/empty-state';
import { within } from '@/components/ui/json-lines';
import { JsonView } from '@/components/ui/json-view';
import { QueryList } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import {
  exportRejections,
  listRejectionGroups,
  listRejections,
  type RejectionFilter,
  type RejectionGroup,
  type RejectionView,
} from '@/lib/model/api/rejections';
import { apiUrl } from '@/lib/model/api/request';
import { formatCount } from '@/lib/model/format';
import { useRetry } from './use-retry';

function nameOf({ destination, entry, code, field }: RejectionGroup): string {
  return JSON.stringify([destination, entry, code, field]);
}

/** With `runId`, only what that run was the last to reject. */
export function RejectionInbox({ pipelineId, runId }: { pipelineId: string; runId?: number }): ReactNode {
  const canEdit = useCan('editor');
  const [chosen, setChosen] = useQueryState('group');
  const request = { params: { id: pipelineId }, query: { runId } };
  const query = useApiQuery(listRejectionGroups, request, { refetchInterval: 2000 });
  const retry = useRetry();

  const actions = canEdit && query.data?.items[0] && (
    <>
      <Button asChild>
        <a href={apiUrl(exportRejections, request)} download>
          <Download /> Export CSV
        </a>
      </Button>
      <Button loading={retry.isPending} onClick={() => retry.mutate({ params: request.params, body: {} })}>
        {/* A retry cannot be limited to one run, as the list is. */}
        <RotateCw /> {runId ? 'Retry all in the pipeline' : 'Retry all'}
      </Button>
    </>
  );
  const empty = (
    <EmptyState icon={<Inbox />} title={runId ? 'None of them is waiting any more' : 'No rejected documents'}>
      {runId
        ? 'Each has since been written, deleted, or rejected again by a later run.'
        : 'A document that cannot be built, or that the engine refuses, is listed here until it is written.'}
    </EmptyState>
  );
  const description = canEdit
    ? 'Fix the row and retry, or fix the mapping and load again.'
    : 'Keys and documents need the editor role.';

  return (
    <Card title="Rejected documents" description={query.data?.items[0] && description} actions={actions} flush>
      <QueryList query={query} empty={empty}>
        {(group, position) => {
          const open = canEdit && (chosen === null ? position === 0 : chosen === nameOf(group));
          const { destination, entry, code, field } = group;
          return (
            <li key={position}>
              <GroupHeading
                {...{ pipelineId, group, open }}
                onToggle={canEdit ? () => void setChosen(open ? '' : nameOf(group)) : undefined}
              />
              {open && (
                <RejectionList
                  pipelineId={pipelineId}
                  filter={{ runId, destination, entry, code, field: field ?? undefined }}
                />
              )}
            </li>
          );
        }}
      </QueryList>
    </Card>
  );
}

interface GroupHeadingProps {
  pipelineId: string;
  group: RejectionGroup;
  open: boolean;
  /** Left out for someone who may not look inside. */
  onToggle?(): void;
}

function GroupHeading({ pipelineId, group, open, onToggle }: GroupHeadingProps): ReactNode {
  const { code, field, entry, destination, count, lastAt, reason } = group;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 bg-canvas/60 px-4 py-2.5">
      <button
        type="button"
        disabled={!onToggle}
        aria-expanded={open}
        onClick={onToggle}
        className="flex min-w-0 flex-1 basis-64 items-center gap-2 text-left"
      >
        {onToggle && <ChevronRight className={cn('size-4 shrink-0 text-muted', open && 'rotate-90')} />}
        <Badge tone="warning">{formatCount(count)}</Badge>
        <span className="font-mono text-xs font-medium wrap-anywhere">{code}</span>
        {!open && <span className="min-w-0 flex-1 truncate text-muted">{reason}</span>}
      </button>
      <p className="text-xs wrap-anywhere text-muted">
        {field !== null && onToggle ? (
          <Link
            className="link font-mono"
            href={`/pipelines/${pipelineId}/edit?${new URLSearchParams({ index: entry, field })}`}
          >
            {field}
          </Link>
        ) : (
          <span className="font-mono">{field}</span>
        )}
        {field !== null && ' in '}
        {entry} → {destination} · <RelativeTime time={lastAt} />
      </p>
    </div>
  );
}

function RejectionList({ pipelineId, filter }: { pipelineId: string; filter: RejectionFilter }): ReactNode {
  const query = useApiPages(
    listRejections,
    { params: { id: pipelineId }, query: { ...filter, limit: 20 } },
    { refetchInterval: 3000 },
  );
  return (
    <QueryList query={query} className="divide-y border-t">
      {(rejection) => <RejectionItem key={rejection.id} pipelineId={pipelineId} rejection={rejection} />}
    </QueryList>
  );
}

function RejectionItem({ pipelineId, rejection }: { pipelineId: string; rejection: RejectionView }): ReactNode {
  const { id, key, reason, document, field, earlierVersionStays, runId, at } = rejection;
  const [shown, setShown] = useQueryState('rejection', parseAsInteger);
  const retry = useRetry();
  const keyed = key.length > 0;
  return (
    <li className="space-y-2 px-4 py-3 md:pl-10">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64 space-y-0.5 wrap-anywhere">
          <p className="font-mono text-xs font-medium">{keyed ? `Key ${key.join(', ')}` : 'A row with no key'}</p>
          <p>{reason}</p>
          <p className="text-xs text-muted">
            {earlierVersionStays ? 'An earlier version may still be in the index' : 'It is not in the index'} ·{' '}
            <Link href={`/runs/${runId}`} prefetch={false} className="link">
              run #{runId}
            </Link>{' '}
            · <RelativeTime time={at} />
          </p>
        </div>
        <div className="flex gap-1">
          {document !== null && (
            <Button
              size="sm"
              variant="ghost"
              aria-expanded={shown === id}
              onClick={() => void setShown(shown === id ? null : id)}
            >
              Document
            </Button>
          )}
          {keyed && (
            <>
              <Button size="sm" variant="ghost" asChild>
                <Link href={traceHref(pipelineId, rejection)} prefetch={false}>
                  Trace
                </Link>
              </Button>
              <Button
                size="sm"
                loading={retry.isPending}
                onClick={() => retry.mutate({ params: { id: pipelineId }, body: { ids: [id] } })}
              >
                Retry
              </Button>
            </>
          )}
        </div>
      </div>
      {shown === id && document !== null && (
        <JsonView
          aria-label="Rejected document"
          text={document}
          highlight={within(field?.split('.') ?? [])}
          className="max-h-80 rounded-md border bg-canvas"
        />
      )}
    </li>
  );
}
