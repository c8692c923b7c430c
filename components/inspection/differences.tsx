import { at } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Table, type Column } from '@/components/ui/table';
import type { Difference } from '@/lib/model/runs/run';

function valueColumn(header: string, side: 'source' | 'indexed', className: string): Column<Difference> {
  return {
    header,
    className: 'w-1/3 font-mono text-xs',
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

function columnsOf(subject: string, wanted: string, found: string): Column<Difference>[] {
  return [
    { header: subject, className: 'font-mono text-xs', cell: ({ path }) => path },
    valueColumn(wanted, 'source', 'bg-success-soft'),
    valueColumn(found, 'indexed', 'bg-danger-soft'),
  ];
}

const COLUMNS = {
  document: columnsOf('Field', 'In the source', 'In the index'),
  release: at(columnsOf('Field', 'After', 'Now'), [0, 2, 1]),
  settings: columnsOf('Setting', 'In the mapping', 'In the engine'),
};

interface DifferencesProps {
  differences: Difference[];
  of?: keyof typeof COLUMNS;
}

export function Differences({ differences, of = 'document' }: DifferencesProps): ReactNode {
  if (differences.length === 0) return null;
  return (
    <div className="overflow-hidden rounded-md border">
      <Table aria-label="Differences" columns={COLUMNS[of]} rows={differences} rowKey={({ path }) => path} />
    </div>
  );
}
