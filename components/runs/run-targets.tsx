import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Table, type Column } from '@/components/ui/table';
import type { RunDetail } from '@/lib/model/api/runs';
import { formatCount, formatDuration } from '@/lib/model/format';
import { PHASE_LABELS } from './phase-timeline';
import { compares, findingsOf } from './run-figures';
import { StatusBadge, type STATUSES } from './run-status';

type Target = RunDetail['targets'][number];

function countColumn(header: string, key: keyof RunDetail['counts'], wide = true): Column<Target> {
  return { header, numeric: true, wide, cell: (target) => formatCount(target[key] ?? 0) };
}

/** An index that got to its end is told apart as its run is, by what it left undone. */
function outcomeOf(target: Target, { mode }: RunDetail): keyof typeof STATUSES {
  const { status, rejected } = target;
  if (status !== 'succeeded') return status;
  if (mode === 'verify') return findingsOf(target) > 0 ? 'drift' : status;
  return rejected > 0 ? 'rejections' : status;
}

const indexColumns = (run: RunDetail): Column<Target>[] => [
  {
    header: 'Index',
    cell: ({ indexName, entry, destination }) => (
      <div className="min-w-28 wrap-anywhere">
        <p className="font-mono text-xs font-medium">{indexName}</p>
        <p className="text-xs text-muted">
          {entry} → {destination}
        </p>
      </div>
    ),
  },
  {
    header: 'Status',
    cell: (target) =>
      target.status === 'running' && !run.unattended ? (
        <Badge tone="accent">{PHASE_LABELS[target.phase]}</Badge>
      ) : (
        <StatusBadge
          run={{ status: outcomeOf(target, run), unattended: run.unattended && target.status === 'running' }}
        />
      ),
  },
];

const writeColumns = ({ skipped, mended }: RunDetail['counts']): Column<Target>[] => [
  countColumn('Read', 'read'),
  countColumn('Written', 'written', false),
  ...(skipped > 0 ? [countColumn('Skipped', 'skipped')] : []),
  countColumn('Rejected', 'rejected'),
  countColumn('Deleted', 'deleted'),
  ...(mended > 0 ? [countColumn('Mended', 'mended')] : []),
];

const driftColumns = ({ settings }: RunDetail['counts']): Column<Target>[] => [
  countColumn('Compared', 'read', false),
  countColumn('Missing', 'missing'),
  countColumn('Stale', 'stale'),
  countColumn('Extra', 'extra'),
  ...(settings > 0 ? [countColumn('Settings', 'settings')] : []),
];

const TIME_COLUMN: Column<Target> = {
  header: 'Where the time went',
  wide: true,
  className: 'w-64 pl-8',
  cell: (target) => <TimeSplit {...target} />,
};

export function RunTargets({ run }: { run: RunDetail }): ReactNode {
  if (run.targets.length === 0) return null;
  return (
    <Card title="Indexes" flush>
      <Table
        aria-label="Progress by index"
        columns={[
          ...indexColumns(run),
          ...(compares(run) ? driftColumns(run.counts) : [...writeColumns(run.counts), TIME_COLUMN]),
        ]}
        rows={run.targets}
        rowKey={({ destination, entry }) => JSON.stringify([destination, entry])}
      />
    </Card>
  );
}

function TimeSplit({ sourceMs, engineMs }: Target): ReactNode {
  if (sourceMs + engineMs === 0) return <span className="text-muted">–</span>;
  return (
    <div title="Summed over work that overlaps, so together they can exceed the run's time.">
      <div className="flex h-1.5 gap-0.5">
        <div className="rounded-full bg-primary" style={{ flexGrow: sourceMs }} />
        <div className="rounded-full bg-line-strong" style={{ flexGrow: engineMs }} />
      </div>
      <p className="mt-1 flex justify-between gap-2 text-xs whitespace-nowrap text-muted tabular-nums">
        <span>Source {formatDuration(sourceMs)}</span>
        <span>Engine {formatDuration(engineMs)}</span>
      </p>
    </div>
  );
}
