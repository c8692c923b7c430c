import { upperFirst } from 'es-toolkit';
import { Table2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { matching } from '@/components/editor/form/matching';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { listTables } from '@/lib/model/api/catalog';
import { LIMITS } from '@/lib/model/definition/limits';
import { tableOf, type TableName } from '@/lib/model/definition/relation';
import { countOf, formatCount } from '@/lib/model/format';
import { sameTable, shortName, tableId } from '@/lib/model/suggestions/table-names';

const MAX_SHOWN = 100;

interface TableChoiceProps {
  sourceId: string;
  /** The source is a search engine. */
  ofIndexes: boolean;
  chosen: TableName[];
  onChange(tables: TableName[]): void;
}

export function TableChoice({ sourceId, ofIndexes, chosen, onChange }: TableChoiceProps): ReactNode {
  const [noun, plural] = ofIndexes ? ['index', 'indexes'] : ['table', 'tables'];
  const tables = useApiQuery(listTables, { params: { id: sourceId } });
  const [search, setSearch] = useState('');
  const found = matching(tables.data?.items ?? [], search, shortName);
  const ticked = new Set(chosen.map(tableId));
  const unticked = found.filter((table) => !ticked.has(tableId(table)));
  const actions = (
    <>
      {chosen.length > 0 && (
        <Button variant="ghost" size="sm" onClick={() => onChange([])}>
          Untick {chosen.length}
        </Button>
      )}
      <Button
        variant="ghost"
        size="sm"
        disabled={unticked.length === 0 || chosen.length + unticked.length > LIMITS.indexes}
        onClick={() => onChange([...chosen, ...unticked.map(tableOf)])}
      >
        Tick all
      </Button>
      <Input
        type="search"
        aria-label={`Search ${plural}`}
        placeholder={`Search ${plural}`}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        className="h-7 w-40 text-xs"
      />
    </>
  );
  const empty = (
    <EmptyState icon={<Table2 />} title={search ? `No ${noun} has that name` : `This connection can read no ${noun}`}>
      {search || ofIndexes ? undefined : 'Grant its role SELECT on the tables to index, and USAGE on their schema.'}
    </EmptyState>
  );
  return (
    <Card
      title={upperFirst(noun)}
      description={`${ofIndexes ? 'Each document is copied' : 'Each row becomes a document'}. Tick several to mirror each as it is.`}
      actions={actions}
      flush
    >
      <QueryState query={tables} isEmpty={() => found.length === 0} empty={empty}>
        {() => (
          <div className="max-h-72 overflow-y-auto py-1">
            {found.slice(0, MAX_SHOWN).map((table) => (
              <label
                key={tableId(table)}
                className="flex h-8 cursor-pointer items-center gap-3 px-4 hover:bg-subtle has-checked:bg-accent-soft"
              >
                <input
                  type="checkbox"
                  aria-label={shortName(table)}
                  checked={ticked.has(tableId(table))}
                  onChange={({ target }) =>
                    onChange(
                      target.checked ? [...chosen, tableOf(table)] : chosen.filter((other) => !sameTable(other, table)),
                    )
                  }
                  className="size-4 shrink-0 accent-primary"
                />
                <span className="truncate font-mono text-xs">{shortName(table)}</span>
                {table.kind !== 'table' && <Badge>{table.kind.replace('_', ' ')}</Badge>}
                <span className="ml-auto shrink-0 text-xs text-muted tabular-nums">
                  {table.rows !== null && countOf(table.rows, 'row')}
                </span>
              </label>
            ))}
            {found.length > MAX_SHOWN && (
              <p className="px-4 py-2 text-xs text-muted">
                Search to see the other {formatCount(found.length - MAX_SHOWN)}.
              </p>
            )}
          </div>
        )}
      </QueryState>
    </Card>
  );
}
