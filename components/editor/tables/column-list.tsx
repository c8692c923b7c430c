import { KeyRound, Link2, Lock } from 'lucide-react';
import { memo, useCallback, useMemo, useState, type ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import type { Column, Table } from '@/lib/model/catalog';
import { excludeColumns, includeColumns, includedColumns } from '@/lib/model/edits/columns';
import { levelAt, type Level } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { looksSecret } from '@/lib/model/suggestions/column-names';
import { sameTable } from '@/lib/model/suggestions/table-names';
import { useActions, useEditor } from '../state/editor-context';
import { draggable } from '../tree/drag';
import { ROW_REM, useRowsInView } from '../tree/use-rows-in-view';
import { columnTypeLabel } from '../wording';
import { PaneHeading } from './pane-heading';

const MARKS = {
  'Primary key': KeyRound,
  'Foreign key': Link2,
  'Looks like a secret': Lock,
};

export function ColumnList({ level, table, columns }: { level: Level; table: Table; columns: Column[] }): ReactNode {
  const { pipeline } = useEditor();
  const { edit } = useActions();
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  const drawn = useRowsInView(frame, columns.length);
  const pointers = new Set(table.foreignKeys.flatMap(({ from }) => (sameTable(from, table) ? from.columns : [])));

  const pathText = JSON.stringify(level.path);
  const path = useMemo(() => JSON.parse(pathText) as Path, [pathText]);
  const included = useMemo(
    () => includedColumns(pipeline, levelAt(pipeline, path), table.columns),
    [pipeline, path, table.columns],
  );
  const missing = useMemo(
    () => columns.filter((column) => !included.has(column.name) && !looksSecret(column)),
    [columns, included],
  );
  const tick = useCallback(
    (chosen: Column[], wanted: boolean) =>
      edit(
        (current) =>
          wanted
            ? includeColumns(current, path, chosen, { order: table.columns })
            : excludeColumns(
                current,
                levelAt(current, path),
                chosen.map(({ name }) => name),
              ),
        { pinLevel: path, inspect: false },
      ),
    [edit, path, table.columns],
  );

  function markOf(column: Column): keyof typeof MARKS | undefined {
    if (table.primaryKey.includes(column.name)) return 'Primary key';
    if (pointers.has(column.name)) return 'Foreign key';
    return looksSecret(column) ? 'Looks like a secret' : undefined;
  }

  return (
    <div ref={setFrame} role="group" aria-label="Columns" className="relative overflow-y-auto pb-2">
      <PaneHeading title="Columns" count={`${included.size} of ${table.columns.length}`}>
        <button
          type="button"
          className="h-6 px-1 hover:text-fg disabled:opacity-50"
          disabled={missing.length === 0}
          onClick={() => tick(missing, true)}
        >
          All
        </button>
        <button type="button" className="h-6 px-1 hover:text-fg" onClick={() => tick(columns, false)}>
          None
        </button>
      </PaneHeading>
      <div className="relative" style={{ height: `${columns.length * ROW_REM}rem` }}>
        {drawn.map((line) => {
          const column = columns[line] as Column;
          return (
            <ColumnRow
              key={column.name}
              column={column}
              type={columnTypeLabel(table, column)}
              line={line}
              level={path}
              mark={markOf(column)}
              checked={included.has(column.name)}
              tick={tick}
            />
          );
        })}
      </div>
    </div>
  );
}

interface ColumnRowProps {
  column: Column;
  type: string;
  line: number;
  level: Path;
  mark?: keyof typeof MARKS;
  checked: boolean;
  tick(columns: Column[], wanted: boolean): void;
}

const ColumnRow = memo(function ColumnRow({
  column,
  type,
  line,
  level,
  mark,
  checked,
  tick,
}: ColumnRowProps): ReactNode {
  const Mark = mark && MARKS[mark];
  return (
    <div
      {...draggable({ column, level })}
      title={`${column.name}: ${column.type.display}${column.nullable ? '' : ', not null'}`}
      style={{ top: `${line * ROW_REM}rem` }}
      className="absolute inset-x-0 flex h-7 items-center gap-1.5 px-3 hover:bg-subtle"
    >
      <Checkbox
        label={column.name}
        checked={checked}
        onChange={(wanted) => tick([column], wanted)}
        className="min-w-0 items-center font-mono text-xs *:last:truncate"
      />
      {Mark && <Mark role="img" aria-label={mark} className="size-3 shrink-0 text-muted" />}
      <span className="ml-auto max-w-20 shrink-0 truncate font-mono text-[0.6875rem] text-muted">{type}</span>
    </div>
  );
});
