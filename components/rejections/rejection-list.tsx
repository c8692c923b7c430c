'use client';
import Link from 'next/link';
import { parseAsInteger, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiPages } from '@/components/api/hooks';
import { traceHref } from '@/components/inspection/trace-params';
import { Button } from '@/components/ui/button';
import { within } from '@/components/ui/json-lines';
import { JsonView } from '@/components/ui/json-view';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { ShowMore } from '@/components/ui/show-more';
import { listRejections, type RejectionFilter, type RejectionView } from '@/lib/model/api/rejections';
import { useRetry } from './use-retry';

export function RejectionList({ pipelineId, filter }: { pipelineId: string; filter: RejectionFilter }): ReactNode {
  const query = useApiPages(
    listRejections,
    { params: { id: pipelineId }, query: { ...filter, limit: 20 } },
    { refetchInterval: 3000 },
  );
  return (
    <>
      <QueryState query={query}>
        {(rejections) => (
          <ul>
            {rejections.map((rejection) => (
              <RejectionItem key={rejection.id} pipelineId={pipelineId} rejection={rejection} />
            ))}
          </ul>
        )}
      </QueryState>
      <ShowMore query={query} />
    </>
  );
}

function RejectionItem({ pipelineId, rejection }: { pipelineId: string; rejection: RejectionView }): ReactNode {
  const { id, key, reason, document, field, earlierVersionStays, runId, at } = rejection;
  const [shown, setShown] = useQueryState('rejection', parseAsInteger);
  const retry = useRetry();
  const keyed = key.length > 0;
  return (
    <li className="space-y-2 border-t px-4 py-3 md:pl-10">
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
