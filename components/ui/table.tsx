import type { Key, ReactNode } from 'react';
import { cn } from './cn';

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** Right-aligned, in tabular figures. */
  numeric?: boolean;
  /** Left out on a phone. */
  wide?: boolean;
  /** For a column of buttons: the header is read out but not shown. */
  hideHeader?: boolean;
  className?: string;
}

/** The buttons at the end of each row. */
export function actionsColumn<Row>(cell: Column<Row>['cell'], className?: string): Column<Row> {
  return { header: 'Actions', hideHeader: true, className: cn('text-right', className), cell };
}

interface TableProps<Row> {
  'aria-label': string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey(row: Row): Key;
}

function cellClass<Row>({ numeric, wide, className }: Column<Row>): string {
  return cn(
    'px-3 text-left first:pl-4 last:pr-4',
    numeric && 'text-right whitespace-nowrap tabular-nums',
    wide && 'max-md:hidden',
    className,
  );
}

export function Table<Row>({ columns, rows, rowKey, ...props }: TableProps<Row>): ReactNode {
  return (
    <div className="relative overflow-x-auto -outline-offset-2" tabIndex={0} role="group" {...props}>
      <table className="w-full" {...props}>
        <thead>
          <tr className="bg-canvas/60">
            {columns.map((column) => (
              <th
                key={column.header}
                scope="col"
                className={cn(cellClass(column), 'h-8 font-sans text-xs font-medium whitespace-nowrap text-muted')}
              >
                <span className={cn(column.hideHeader && 'sr-only')}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="border-t hover:bg-subtle/60">
              {columns.map((column) => (
                <td key={column.header} className={cn('h-10 py-1.5', cellClass(column))}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
