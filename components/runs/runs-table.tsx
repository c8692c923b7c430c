import Link from 'next/link';
import type { ReactNode } from 'react';
import { RelativeTime } from '@/components/ui/relative-time';
import { Table, type Column } from '@/components/ui/table';
import type { RunView } from '@/lib/model/api/runs';
import { runTitle } from '@/lib/model/monitoring/run-modes';
import { Elapsed, RunResult } from './run-figures';
import { StatusBadge } from './run-status';

export function RunLink({ run }: { run: Pick<RunView, 'id' | 'mode' | 'options'> }): ReactNode {
  return (
    <Link href={`/runs/${run.id}`} prefetch={false} className="font-medium whitespace-nowrap hover:underline">
      {runTitle(run)} <span className="font-normal text-muted tabular-nums">#{run.id}</span>
    </Link>
  );
}

const COLUMNS: Column<RunView>[] = [
  {
    header: 'Run',
    cell: (run) => (
      <>
        <RunLink run={run} />
        <span className="line-clamp-1 text-xs wrap-anywhere text-muted md:hidden">{run.pipelineName}</span>
      </>
    ),
  },
  {
    header: 'Pipeline',
    wide: true,
    cell: (run) => (
      <Link href={`/pipelines/${run.pipelineId}`} prefetch={false} className="block max-w-56 truncate hover:underline">
        {run.pipelineName}
      </Link>
    ),
  },
  { header: 'Status', cell: (run) => <StatusBadge run={run} /> },
  { header: 'Result', wide: true, className: 'w-1/3', cell: (run) => <RunResult run={run} /> },
  { header: 'By', wide: true, className: 'max-w-44 truncate text-muted', cell: (run) => run.startedBy },
  {
    header: 'Took',
    wide: true,
    numeric: true,
    cell: (run) => <Elapsed from={run.startedAt} to={run.finishedAt} idleMs={run.idleMs} />,
  },
  { header: 'Started', numeric: true, className: 'text-muted', cell: (run) => <RelativeTime time={run.createdAt} /> },
];

export function RunsTable({ runs }: { runs: RunView[] }): ReactNode {
  return <Table aria-label="Runs" columns={COLUMNS} rows={runs} rowKey={(run) => run.id} />;
}
