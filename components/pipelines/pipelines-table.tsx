import Link from 'next/link';
import type { ReactNode } from 'react';
import { lookOf, StatusBadge } from '@/components/runs/run-status';
import { cn } from '@/components/ui/cn';
import { RelativeTime } from '@/components/ui/relative-time';
import { Table, type Column } from '@/components/ui/table';
import { TONE_TEXT } from '@/components/ui/tone';
import type { PipelineStatus } from '@/lib/model/api/monitoring';
import { formatCount } from '@/lib/model/format';
import { runTitle } from '@/lib/model/monitoring/run-modes';
import { Freshness } from './freshness';
import { HealthBadge } from './health-badge';

const COLUMNS: Column<PipelineStatus>[] = [
  {
    header: 'Pipeline',
    cell: ({ id, name, source, destinations }) => (
      <Link href={`/pipelines/${id}`} prefetch={false} className="group block py-1 wrap-anywhere">
        <span className="font-medium group-hover:underline">{name}</span>
        <span className="line-clamp-1 text-xs text-muted">
          {source} → {destinations.join(', ') || 'nowhere yet'}
        </span>
      </Link>
    ),
  },
  { header: 'Health', cell: ({ health }) => <HealthBadge health={health} /> },
  { header: 'Freshness', wide: true, className: 'whitespace-nowrap', cell: (status) => <Freshness status={status} /> },
  {
    header: 'Backlog',
    wide: true,
    numeric: true,
    cell: ({ live }) => (typeof live?.backlog === 'number' ? formatCount(live.backlog) : '–'),
  },
  { header: 'Last run', wide: true, className: 'pl-8', cell: (status) => <LastRun {...status} /> },
  { header: 'History', wide: true, className: 'max-xl:hidden', cell: (status) => <History {...status} /> },
];

export function PipelinesTable({
  pipelines,
  extra = [],
}: {
  pipelines: PipelineStatus[];
  extra?: Column<PipelineStatus>[];
}): ReactNode {
  return <Table aria-label="Pipelines" columns={[...COLUMNS, ...extra]} rows={pipelines} rowKey={({ id }) => id} />;
}

function LastRun({ recentRuns: [run] }: PipelineStatus): ReactNode {
  if (!run) return <span className="text-muted">Never</span>;
  return (
    <Link
      href={`/runs/${run.id}`}
      prefetch={false}
      className="flex items-center gap-2 text-xs whitespace-nowrap text-muted hover:text-fg"
    >
      <StatusBadge run={run} />
      <span>
        {runTitle(run)} · <RelativeTime time={run.createdAt} />
      </span>
    </Link>
  );
}

function History({ id, name, recentRuns }: PipelineStatus): ReactNode {
  if (recentRuns.length === 0) return null;
  return (
    <Link
      href={`/runs?pipeline=${id}`}
      prefetch={false}
      aria-label={`Runs of ${name}`}
      className="flex h-6 w-fit items-center gap-0.75"
    >
      {recentRuns.toReversed().map((run) => (
        <span
          key={run.id}
          title={`${runTitle(run)} #${run.id}: ${lookOf(run).label}`}
          className={cn('h-4 w-1.25 rounded-xs bg-current opacity-75', TONE_TEXT[lookOf(run).tone])}
        />
      ))}
    </Link>
  );
}
