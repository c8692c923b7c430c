import { isSubset } from 'es-toolkit';
import { ArrowLeft, Search, Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { groupOf } from '@/lib/model/definition/field';
import { hopsOf } from '@/lib/model/definition/relation';
import { levelAt, parentOf, type Level } from '@/lib/model/edits/outline';
import { countOf } from '@/lib/model/format';
import type { FoundRelation } from '@/lib/model/suggestions/relations';
import { shortName } from '@/lib/model/suggestions/table-names';
import { matching } from '../form/matching';
import { useActions, useEditor } from '../state/editor-context';
import { useSourceId, useTable } from '../state/use-catalog';
import { ColumnList } from './column-list';
import { RelationList } from './relation-list';

/** The table of the selected level: its columns to tick, and its relations to embed. */
export function TablesPane(): ReactNode {
  const { pipeline, selected, pinnedLevel } = useEditor();
  const { select } = useActions();
  const level = levelAt(pipeline, pinnedLevel ?? selected);
  const above = level.path.length > 2 ? levelAt(pipeline, parentOf(level.path)) : undefined;
  const sourceId = useSourceId();
  const rows = useTable(level.table).data?.rows;
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-2 border-b px-3">
        {above ? (
          <IconButton
            label={`Back to ${shortName(above.table)}`}
            size="sm"
            className="-mx-1.5"
            onClick={() => select(above.path, false)}
          >
            <ArrowLeft />
          </IconButton>
        ) : (
          <Table2 className="size-4 shrink-0 text-muted" />
        )}
        <h2 className="truncate font-mono text-xs font-semibold">{shortName(level.table)}</h2>
        {typeof rows === 'number' && (
          <span title="The planner's estimate" className="ml-auto shrink-0 text-xs text-muted tabular-nums">
            {countOf(rows, 'row')}
          </span>
        )}
      </div>
      {sourceId ? (
        <TableContents key={level.path.join()} level={level} />
      ) : (
        <EmptyState title="No such source">Choose one under Settings.</EmptyState>
      )}
    </>
  );
}

function TableContents({ level }: { level: Level }): ReactNode {
  const [search, setSearch] = useState('');
  const { pipeline, connections } = useEditor();
  const canJoin = connections.find(({ name }) => name === pipeline.source)?.type === 'postgres';
  const group = groupOf(level.node);
  // A relation from a group starts at the columns that it is grouped by.
  const starts = ({ relation }: FoundRelation): boolean =>
    !group || isSubset(group, Object.keys(hopsOf(relation)[0]!.match));
  return (
    <QueryState query={useTable(level.table)}>
      {(table) => (
        // Each list takes the height it needs, and the two share what there is.
        <div className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[auto_minmax(0,max-content)_minmax(0,max-content)] content-start">
          <div className="relative shrink-0 px-3 pt-2.5 pb-1">
            <Search className="pointer-events-none absolute top-4.25 left-5 size-3.5 text-muted" />
            <Input
              type="search"
              aria-label="Search columns and relations"
              placeholder="Search"
              value={search}
              onChange={(event) => setSearch(event.target.value)}
              className="h-7 pl-7 text-xs"
            />
          </div>
          <ColumnList level={level} table={table} columns={matching(table.columns, search, ({ name }) => name)} />
          {canJoin && (
            <RelationList
              level={level}
              table={table}
              relations={matching(table.relations.filter(starts), search, ({ name }) => name)}
            />
          )}
        </div>
      )}
    </QueryState>
  );
}
