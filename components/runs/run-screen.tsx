'use client';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { ActivityCard } from '@/components/charts/activity-card';
import { RejectionInbox } from '@/components/rejections/rejection-inbox';
import { useCan } from '@/components/shell/use-actor';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Skeleton } from '@/components/ui/skeleton';
import { getRun, type RunDetail } from '@/lib/model/api/runs';
import { runTitle } from '@/lib/model/monitoring/run-modes';
import { DriftReport } from './drift-report';
import { RunActions } from './run-actions';
import { findingsOf } from './run-figures';
import { RunLog } from './run-log';
import { RunNotices } from './run-notices';
import { RunProgress } from './run-progress';
import { StatusBadge } from './run-status';
import { RunTargets } from './run-targets';

export function RunScreen({ id }: { id: number }): ReactNode {
  const canEdit = useCan('editor');
  // A finished run is still asked after, since someone else may resume it.
  const query = useApiQuery(
    getRun,
    { params: { id } },
    { refetchInterval: ({ state }) => (state.data?.finishedAt === null ? 700 : 10_000) },
  );
  const run = query.data;
  return (
    <Page
      breadcrumbs={[{ label: 'Runs', href: '/runs' }]}
      title={`${run ? runTitle(run) : 'Run'} #${id}`}
      meta={run && <RunMeta run={run} />}
      actions={run && canEdit && <RunActions run={run} />}
    >
      <QueryState query={query} loading={<Skeleton rows={8} />}>
        {(run) => <RunBody run={run} showRows={canEdit} />}
      </QueryState>
    </Page>
  );
}

function RunMeta({ run }: { run: RunDetail }): ReactNode {
  return (
    <>
      <span role="status" aria-label="Status" className="flex">
        <StatusBadge run={run} />
      </span>
      <span className="wrap-anywhere">
        <Link href={`/pipelines/${run.pipelineId}`} className="link">
          {run.pipelineName}
        </Link>
        {` · version ${run.version}${run.options.index ? ` · only ${run.options.index}` : ''} · by ${run.startedBy} · `}
        <RelativeTime time={run.createdAt} />
      </span>
    </>
  );
}

function RunBody({ run, showRows }: { run: RunDetail; showRows: boolean }): ReactNode {
  const { rejected } = run.counts;
  return (
    <>
      <RunNotices run={run} />
      <RunProgress run={run} />
      <RunTargets run={run} />
      {/* Lists stop refreshing when the run ends, so its end mounts them afresh for one last look. */}
      <div key={run.finishedAt} className="contents">
        {showRows && findingsOf(run.counts) > 0 && <DriftReport run={run} />}
        {(rejected > 0 || run.error?.code === 'document_rejected') && (
          <RejectionInbox pipelineId={run.pipelineId} runId={run.id} />
        )}
        {run.live && <ActivityCard pipelineId={run.pipelineId} />}
        <RunLog run={run} />
      </div>
    </>
  );
}
