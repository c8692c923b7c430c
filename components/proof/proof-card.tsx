'use client';
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStartRun } from '@/components/runs/use-start-run';
import { useCan } from '@/components/shell/use-actor';
import { Button } from '@/components/ui/button';
import { ToneIcon } from '@/components/ui/notice';
import { RelativeTime } from '@/components/ui/relative-time';
import type { Reply } from '@/lib/model/api/endpoint';
import type { getPipelineStatus } from '@/lib/model/api/monitoring';
import { IndexFindings } from './index-findings';
import { NextComparison } from './next-comparison';
import { oldest, proofOf } from './proof';

/** The first thing on a pipeline's page: how far its indexes are known to be right, and what stands against that. */
export function ProofCard({ status }: { status: Reply<typeof getPipelineStatus> }): ReactNode {
  const { id: pipelineId, indexes, live } = status;
  const canEdit = useCan('editor');
  const start = useStartRun();
  const { tone, count, claim } = proofOf(status);
  const kept = indexes.filter(({ searchable }) => searchable);
  const countedAt = count && oldest(kept.map((index) => index.countedAt));
  const comparable = kept.some(({ entries }) => entries.some(({ key }) => key.length > 0));
  const unattended = status.checks.some((check) => check.name === 'worker' && check.status === 'failing');
  return (
    <section aria-label="Proof" className="divide-y rounded-lg border bg-surface shadow-card">
      <div className="flex gap-2.5 px-4 py-3 [&>svg]:mt-1">
        <ToneIcon tone={tone} />
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4 gap-y-2">
          <div className="min-w-0 flex-1 basis-64">
            <p className="text-base/6 wrap-anywhere">
              {count && <span className="font-semibold tabular-nums">{count} </span>}
              {claim.before}
              {claim.at && <RelativeTime time={claim.at} long />}
              {claim.after}
            </p>
            <p className="text-xs text-muted">
              {indexes.length === 0 && (live ? 'Live sync is building it.' : 'A full load or live sync builds it.')}
              {countedAt && (
                <>
                  Counted by the engine <RelativeTime time={countedAt} long />.{' '}
                </>
              )}
              {comparable &&
                (live ? (
                  <NextComparison live={live} indexes={kept} />
                ) : (
                  'Live sync is off, so only a run compares them.'
                ))}
            </p>
          </div>
          {canEdit && comparable && (
            <Button size="sm" loading={start.isPending} onClick={() => start.mutate({ pipelineId, mode: 'verify' })}>
              <GitCompareArrows /> Verify
            </Button>
          )}
        </div>
      </div>
      {indexes.map((index) => (
        <IndexFindings
          key={JSON.stringify([index.destination, index.name])}
          pipelineId={pipelineId}
          index={index}
          unattended={unattended}
          label={status.destinations.length > 1 ? `${index.name} in ${index.destination}` : index.name}
        />
      ))}
    </section>
  );
}
