import type { ReactNode } from 'react';
import { Table, type Column } from '@/components/ui/table';
import type { Difference } from '@/lib/model/runs/run';

function valueColumn(header: string, side: 'source' | 'indexed', className: string): Column<Difference> {
  return {
    header,
    className: 'w-2/5 font-mono text-xs',
    cell: (difference) =>
      difference[side] === undefined ? (
        <span className="font-sans text-muted italic">absent</span>
      ) : (
        <span className={`rounded box-decoration-clone px-1 py-0.5 wrap-anywhere ${className}`}>
          {difference[side]}
        </span>
      ),
  };
}

const COLUMNS: Column<Difference>[] = [
  { header: 'Field', className: 'font-mono text-xs', cell: ({ path }) => path },
  valueColumn('In the source', 'source', 'bg-success-soft'),
  valueColumn('In the index', 'indexed', 'bg-danger-soft'),
];

export function Differences({ differences }: { differences: Difference[] }): ReactNode {
  if (differences.length === 0) return null;
  return (
    <div className="overflow-hidden rounded-md border">
      <Table aria-label="Differences" columns={COLUMNS} rows={differences} rowKey={({ path }) => path} />
    </div>
  );
}
