import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { LIMITS } from '@/lib/model/definition/limits';
import { tableOf, type Hop, type Relation, type TableName } from '@/lib/model/definition/relation';
import { setAt, valueAt } from '@/lib/model/edits/at-path';
import { addHop, placeHops, removeHop, type PlacedHop } from '@/lib/model/edits/hops';
import type { Path } from '@/lib/model/errors';
import { likelyMatch } from '@/lib/model/suggestions/relations';
import { shortName, tableKeys } from '@/lib/model/suggestions/table-names';
import { ColumnSetting, TablePicker } from '../form/catalog-settings';
import { Labelled } from '../form/labelled';
import { Grid } from '../form/section';
import { useActions, useLateEdit } from '../state/editor-context';
import { useLoadTable, useTable } from '../state/use-catalog';
import { Filters } from './filter-builder';

interface JoinEditorProps {
  path: Path;
  relation: Relation;
  near: TableName;
}

/** Every table on the way to the related one, with the columns that join each to the one before. */
export function JoinEditor({ path, relation, near }: JoinEditorProps): ReactNode {
  const { set } = useActions();
  const edit = useLateEdit();
  const loadTable = useLoadTable();
  const hops = placeHops(relation, near);

  // With the source down nothing can be guessed, and the columns are typed by hand.
  const guess = (from: TableName, to: TableName): Promise<Hop['match']> =>
    Promise.all([loadTable(from), loadTable(to)]).then(
      (tables) => likelyMatch(...tables),
      () => ({ id: 'id' }),
    );

  async function changeTable(placed: PlacedHop, table: TableName): Promise<void> {
    const keys = { schema: undefined, ...tableKeys(table), match: await guess(placed.near, table) };
    edit([...path, ...placed.path], (pipeline, at) =>
      Object.entries(keys).reduce((edited, [key, value]) => setAt(edited, [...at, key], value), pipeline),
    );
  }

  async function goThrough(table: TableName): Promise<void> {
    const [into, onward] = await Promise.all([
      guess(hops.at(-1)?.near ?? near, table),
      guess(table, tableOf(relation)),
    ]);
    const hop = { ...tableKeys(table), match: into };
    edit(path, (pipeline, at) => setAt(pipeline, at, addHop(valueAt(pipeline, at) as Relation, hop, onward)));
  }

  return (
    <div className="space-y-2">
      {hops.map((placed, position) => {
        const isLast = position === hops.length - 1;
        const hopPath = [...path, ...placed.path];
        const table = tableOf(placed.hop);
        const label = isLast ? 'Related table' : 'Through';
        return (
          <div
            key={position}
            role="group"
            aria-label={`Join to ${shortName(table)}`}
            className="relative space-y-2 rounded-lg border p-2.5"
          >
            <Grid className="grid-cols-2 items-end">
              <Labelled label={label}>
                <TablePicker label={label} value={table} onChange={(next) => void changeTable(placed, next)} />
              </Labelled>
              <ColumnSetting
                label="Cursor, to speed up incremental runs"
                unset="None"
                path={[...hopPath, 'cursor']}
                table={table}
              />
            </Grid>
            <MatchEditor path={[...hopPath, 'match']} match={placed.hop.match} near={placed.near} far={table} />
            {!isLast && (
              <>
                <Filters path={[...hopPath, 'filters']} table={table} label={`Filter ${table.table}`} />
                <Button variant="ghost" size="sm" onClick={() => set(path, removeHop(relation, position))}>
                  <X /> Remove this hop
                </Button>
              </>
            )}
          </div>
        );
      })}
      <TablePicker
        label="Table to go through"
        onChange={(table) => void goThrough(table)}
        trigger={
          <Button variant="ghost" size="sm" disabled={hops.length > LIMITS.hops}>
            <Plus /> Go through a table
          </Button>
        }
      />
    </div>
  );
}

function MatchEditor({
  path,
  match,
  near,
  far,
}: {
  path: Path;
  match: Hop['match'];
  near: TableName;
  far: TableName;
}): ReactNode {
  const { set } = useActions();
  const pairs = Object.entries(match);
  const write = (next: string[][]): void => set(path, Object.fromEntries(next));
  const unused = useTable(near).data?.columns.find(({ name }) => !Object.hasOwn(match, name))?.name ?? 'column';
  return pairs.map(([from, to], position) => (
    <div key={position} className="flex items-end gap-1.5">
      <ColumnSetting
        bare={position > 0}
        label={`Column of ${near.table}`}
        path={[...path, from]}
        value={from}
        table={near}
        className="flex-1"
        onPick={(name) => write(pairs.with(position, [name, to]))}
      />
      <span className="leading-8 text-muted">=</span>
      <ColumnSetting
        bare={position > 0}
        label={`Matching column of ${far.table}`}
        path={[...path, from]}
        table={far}
        className="flex-1"
      />
      {position === 0 ? (
        <IconButton label="Join on another column too" onClick={() => write([...pairs, [unused, unused]])}>
          <Plus />
        </IconButton>
      ) : (
        <IconButton label="Remove this pair" onClick={() => write(pairs.toSpliced(position, 1))}>
          <X />
        </IconButton>
      )}
    </div>
  ));
}
