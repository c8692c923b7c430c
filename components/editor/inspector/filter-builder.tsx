import { Ban, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AddButton, IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Menu, MenuItem } from '@/components/ui/menu';
import { tableOf, type Filter, type TableName } from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { tableKeys } from '@/lib/model/suggestions/table-names';
import { Section } from '../form/section';
import { TextSetting } from '../form/settings';
import { useSetting } from '../form/use-setting';
import { useActions } from '../state/editor-context';
import { useTable } from '../state/use-catalog';
import { ColumnFilterRow } from './column-filter';
import { JoinEditor } from './join-editor';

interface FiltersProps {
  /** Of the list. */
  path: Path;
  table: TableName;
}

/** `unset` says which rows count without a filter. */
export function FilterSection({ unset, ...props }: FiltersProps & { unset: string }): ReactNode {
  const { value: filters } = useSetting<Filter[]>(props.path);
  return (
    <Section title="Filters" hint={filters ? undefined : unset} actions={<AddFilter {...props} />}>
      <FilterList {...props} />
    </Section>
  );
}

/** A list inside something else, with its own button. */
export function Filters({ label, ...props }: FiltersProps & { label?: string }): ReactNode {
  return (
    <>
      <FilterList {...props} />
      <AddFilter {...props} label={label} />
    </>
  );
}

function AddFilter({ path, table, label = 'Add filter' }: FiltersProps & { label?: string }): ReactNode {
  const { value: filters = [], set } = useSetting<Filter[]>(path);
  const details = useTable(table).data;
  const column = details?.columns[0]?.name ?? 'id';
  const condition: Filter = { column, op: 'is_not_null' };
  const relation = details?.relations[0]?.relation ?? { ...tableKeys(table), match: { [column]: column } };
  const add = (filter: Filter) => () => set([...filters, filter]);
  return (
    <Menu trigger={<AddButton variant="ghost">{label}</AddButton>}>
      <MenuItem hint="Compare a column with a value" onSelect={add(condition)}>
        Condition
      </MenuItem>
      <MenuItem hint="At least one of several must hold" onSelect={add({ any: [condition, condition] })}>
        Any of
      </MenuItem>
      <MenuItem hint="Another table has a matching row" onSelect={add({ exists: relation })}>
        Related row
      </MenuItem>
      <MenuItem hint="One expression that is true or false" onSelect={add({ raw: 'true' })}>
        SQL
      </MenuItem>
    </Menu>
  );
}

function FilterList({ path, table }: FiltersProps): ReactNode {
  const { value: filters = [], set } = useSetting<Filter[]>(path);
  const actions = useActions();
  // "Any of" cannot be empty: its last condition goes with the group.
  const removable = filters.length > 1 || path.at(-1) !== 'any';
  return filters.map((filter, position) => {
    const negated = 'not' in filter;
    return (
      <div key={position} className="flex items-start gap-1">
        <FilterEditor filter={filter} path={[...path, position]} table={table} />
        <IconButton
          label="Negate"
          aria-pressed={negated}
          className={cn('[&_svg]:size-3.5', negated && 'bg-accent-soft text-accent')}
          onClick={() => actions.set([...path, position], negated ? filter.not : { not: filter })}
        >
          <Ban />
        </IconButton>
        <IconButton
          label="Remove filter"
          disabled={!removable}
          className="[&_svg]:size-3.5"
          onClick={() => set(filters.length > 1 ? filters.toSpliced(position, 1) : undefined)}
        >
          <X />
        </IconButton>
      </div>
    );
  });
}

function FilterEditor({ filter, path, table }: FiltersProps & { filter: Filter }): ReactNode {
  if ('column' in filter) return <ColumnFilterRow filter={filter} path={path} table={table} />;
  if ('raw' in filter)
    return <TextSetting bare label="SQL condition" path={[...path, 'raw']} rows={2} className="flex-1" />;
  if ('not' in filter) {
    return (
      <>
        <span className="pr-1 text-xs leading-8 font-semibold text-accent">not</span>
        <FilterEditor filter={filter.not} path={[...path, 'not']} table={table} />
      </>
    );
  }
  return (
    <div className="min-w-0 flex-1 space-y-2 rounded-lg border bg-canvas p-2.5">
      <p className="text-xs font-medium">{'any' in filter ? 'Any of' : 'A related row exists'}</p>
      {'any' in filter ? (
        <Filters path={[...path, 'any']} table={table} label="Add alternative" />
      ) : (
        <>
          <JoinEditor path={[...path, 'exists']} relation={filter.exists} near={table} />
          <Filters
            path={[...path, 'exists', 'filters']}
            table={tableOf(filter.exists)}
            label="Filter the related row"
          />
          <Filters path={[...path, 'exists', 'when']} table={table} label="Join only when" />
        </>
      )}
    </div>
  );
}
