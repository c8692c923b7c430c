import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { CheckSetting, ColumnSetting, NumberSetting, TablePicker } from '@/components/editor/form/settings';
import { AddButton, Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { FormField } from '@/components/ui/form-field';
import { LIMITS } from '@/lib/model/definition/limits';
import { DEFAULT_MAX_DEPTH, tableOf, type Hop, type Relation, type TableName } from '@/lib/model/definition/relation';
import { setAt, valueAt } from '@/lib/model/edits/at-path';
import { addHop, placeHops, removeHop, startingRepeat, withTable, type PlacedHop } from '@/lib/model/edits/hops';
import type { Path } from '@/lib/model/errors';
import { likelyMatch } from '@/lib/model/suggestions/relations';
import { shortName, tableKeys } from '@/lib/model/suggestions/table-names';
import { Grid } from '../form/section';
import { useActions, useLateEdit } from '../state/editor-context';
import { useLoadTable, useTable } from '../state/use-catalog';
import { Filters } from './filter-builder';
import { MatchEditor } from './match-editor';
import { AddOrder, OrderRows } from './order-section';

interface JoinEditorProps {
  path: Path;
  relation: Relation;
  near: TableName;
  /** False under `follows`, where filters and order mean nothing. */
  builds?: boolean;
}

/** Every table on the way to the related one, with the columns that join each to the one before. */
export function JoinEditor({ path, relation, near, builds = true }: JoinEditorProps): ReactNode {
  const { set } = useActions();
  const edit = useLateEdit();
  const hops = placeHops(relation, near);

  const guess = useGuessedMatch();

  async function changeTable(placed: PlacedHop, table: TableName): Promise<void> {
    const match = await guess(placed.near, table);
    edit([...path, ...placed.path], (pipeline, at) =>
      setAt(pipeline, at, withTable(valueAt(pipeline, at) as Hop, table, match)),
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
              <FormField label={label}>
                <TablePicker label={label} value={table} onChange={(next) => void changeTable(placed, next)} />
              </FormField>
              <ColumnSetting
                label="Cursor, to speed up incremental runs"
                unset="None"
                path={[...hopPath, 'cursor']}
                table={table}
              />
            </Grid>
            <MatchEditor path={hopPath} near={placed.near} far={table} />
            <RepeatEditor path={[...hopPath, 'repeat']} hop={placed.hop} builds={builds} />
            {!isLast && (
              <>
                {builds && (
                  <>
                    <OrderRows path={[...hopPath, 'orderBy']} table={table} />
                    <Filters path={[...hopPath, 'filters']} table={table} label={`Filter ${table.table}`} />
                    <AddOrder path={[...hopPath, 'orderBy']} table={table} label={`Order by ${table.table}`} />
                  </>
                )}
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
          <AddButton variant="ghost" disabled={hops.length > LIMITS.hops}>
            Go through a table
          </AddButton>
        }
      />
    </div>
  );
}

/** With the source down nothing can be guessed, and the columns are typed by hand. */
export function useGuessedMatch(): (from: TableName, to: TableName) => Promise<Hop['match']> {
  const loadTable = useLoadTable();
  return (from, to) =>
    Promise.all([loadTable(from), loadTable(to)]).then(
      (tables) => likelyMatch(...tables),
      () => ({ id: 'id' }),
    );
}

function RepeatEditor({ path, hop, builds }: { path: Path; hop: Hop; builds: boolean }): ReactNode {
  const { set } = useActions();
  const table = tableOf(hop);
  const details = useTable(table).data;
  return (
    <>
      <Checkbox
        label={`Repeat within ${table.table}`}
        hint={hop.repeat ? 'From each row reached, on to the next: its ancestors or descendants.' : undefined}
        checked={hop.repeat !== undefined}
        onChange={(checked) => set(path, checked ? startingRepeat(hop, details) : undefined)}
      />
      {hop.repeat && (
        <div role="group" aria-label="Repeat" className="ml-2 space-y-2 border-l pl-3">
          <MatchEditor path={path} near={table} far={table} labels={['Column of each row', 'Column of the next']} />
          {builds && (
            <>
              <div className="flex flex-wrap items-end gap-x-4 gap-y-2">
                <NumberSetting
                  label="Most levels"
                  path={[...path, 'maxDepth']}
                  placeholder={DEFAULT_MAX_DEPTH}
                  className="w-24"
                />
                <CheckSetting label="Farthest first" path={[...path, 'farthestFirst']} className="pb-1.5" />
              </div>
              <Filters path={[...path, 'filters']} table={table} label="Go on only while" />
            </>
          )}
        </div>
      )}
    </>
  );
}
