'use client';
import { sortBy, sum, sumBy } from 'es-toolkit';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { ActivityCard } from '@/components/charts/activity-card';
import { CheckRow } from '@/components/pipelines/check-row';
import { rowKey } from '@/components/pipelines/health-panel';
import { NewPipelineButtons, NoPipelines } from '@/components/pipelines/no-pipelines';
import { PipelinesTable } from '@/components/pipelines/pipelines-table';
import { liveStats } from '@/components/runs/live-stats';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import { Stats, type Stat } from '@/components/ui/stats';
import { listPipelines, listWorkers, type PipelineStatus } from '@/lib/model/api/monitoring';
import type { LiveMeasures } from '@/lib/model/api/runs';
import { formatCount } from '@/lib/model/format';
import { HEALTHS, isProblem } from '@/lib/model/monitoring/health';
import { START_A_WORKER } from '@/lib/model/monitoring/health-checks';
import { LeftoverSlots } from './leftover-slots';
import { Verdict } from './verdict';
import { WorkersCard } from './workers-card';

const POLLING = { refetchInterval: 3000 };

export function OverviewScreen(): ReactNode {
  const pipelines = useApiQuery(listPipelines, {}, POLLING);
  const workers = useApiQuery(listWorkers, {}, POLLING);
  const noWorker = workers.data?.items.every((worker) => !worker.alive || worker.foreground);
  return (
    <Page title="Overview" actions={pipelines.data?.items[0] && <NewPipelineButtons />}>
      {noWorker && (
        <Notice tone="warning" title="No worker is alive, so runs stay queued, and no schedule fires.">
          <p>{START_A_WORKER}</p>
        </Notice>
      )}
      <LeftoverSlots />
      <QueryState query={pipelines} empty={<NoPipelines />} loading={<Skeleton rows={10} />}>
        {({ items }) => (
          <>
            <Verdict pipelines={items} />
            <Attention pipelines={items} />
            <Stats stats={totalsOf(items)} />
            <Card title="Pipelines" flush>
              <PipelinesTable pipelines={sortBy(items, [({ health }) => HEALTHS.indexOf(health)])} />
            </Card>
          </>
        )}
      </QueryState>
      <div className="grid gap-4 lg:grid-cols-[2fr_1fr]">
        <ActivityCard />
        <WorkersCard query={workers} />
      </div>
    </Page>
  );
}

function totalsOf(pipelines: PipelineStatus[]): Stat[] {
  const live = pipelines.flatMap((pipeline) => pipeline.live ?? []);
  const rejected = sumBy(pipelines, (pipeline) => pipeline.rejections);
  const known = (measure: keyof LiveMeasures): number[] => live.flatMap((measures) => measures[measure] ?? []);
  const highest = (values: number[]): number | null => (values.length > 0 ? Math.max(...values) : null);
  const backlog = live.length > 0 ? sum(known('backlog')) : null;
  return [
    { label: 'Live sync', value: `${live.length} of ${pipelines.length}`, hint: 'Pipelines that follow changes' },
    ...liveStats({ lagMs: highest(known('lagMs')), backlog, retainedWalBytes: highest(known('retainedWalBytes')) }),
    { label: 'Rejected', value: formatCount(rejected), hint: 'Not yet written', tone: rejected > 0 && 'warning' },
  ];
}

function Attention({ pipelines }: { pipelines: PipelineStatus[] }): ReactNode {
  const problems = pipelines.flatMap((pipeline) =>
    pipeline.checks.filter(isProblem).map((check) => ({ pipeline, check })),
  );
  if (problems.length === 0) return null;
  return (
    <Card title="Needs attention" flush>
      <ul className="divide-y">
        {sortBy(problems, [
          ({ check }) => (check.fix?.action === 'release' ? 0 : check.status === 'failing' ? 1 : 2),
        ]).map(({ pipeline: { id, name }, check }) => (
          <CheckRow
            key={`${id} ${rowKey(check)}`}
            pipelineId={id}
            check={check}
            label={
              <Link href={`/pipelines/${id}`} prefetch={false} className="hover:underline">
                {name}
              </Link>
            }
          />
        ))}
      </ul>
    </Card>
  );
}
