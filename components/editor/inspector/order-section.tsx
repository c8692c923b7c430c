import type { ReactNode } from 'react';
import { AddButton } from '@/components/ui/button';
import type { Order, TableName } from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { positionColumn } from '@/lib/model/suggestions/column-names';
import { RemoveButton, Section } from '../form/section';
import { ChoiceSetting, ColumnSetting } from '../form/settings';
import { useSetting } from '../form/use-setting';
import { useTable } from '../state/use-catalog';

const DIRECTIONS = [
  { value: 'asc', label: 'ascending' },
  { value: 'desc', label: 'descending' },
];
const NULLS = [
  { value: 'last', label: 'nulls last' },
  { value: 'first', label: 'nulls first' },
];

interface OrderProps {
  /** Of the list. */
  path: Path;
  table: TableName;
}

/** `unset` says what the order is without one. */
export function OrderSection({ unset, among, ...props }: OrderProps & { unset: string; among?: string[] }): ReactNode {
  const { value: orders = [] } = useSetting<Order[]>(props.path);
  return (
    <Section
      title="Order"
      hint={orders.length === 0 ? unset : undefined}
      actions={<AddOrder {...props} among={among} label="Add order" />}
    >
      <OrderRows {...props} />
    </Section>
  );
}

export function AddOrder({ path, table, label, among }: OrderProps & { label: string; among?: string[] }): ReactNode {
  const { value: orders = [], set } = useSetting<Order[]>(path);
  const details = useTable(table).data;
  const unused = details?.columns.filter(
    ({ name }) => (among?.includes(name) ?? true) && !orders.some(({ column }) => column === name),
  );
  const position = details && positionColumn(details);
  const likely =
    unused?.find((column) => column === position) ?? unused?.find((column) => column.type.category === 'D');
  const next: Order = {
    column: (likely ?? unused?.[0])?.name ?? 'id',
    ...(likely?.type.category === 'D' && { direction: 'desc' }),
  };
  return (
    <AddButton variant="ghost" onClick={() => set([...orders, next])}>
      {label}
    </AddButton>
  );
}

export function OrderRows({ path, table }: OrderProps): ReactNode {
  const { value: orders = [] } = useSetting<Order[]>(path);
  return orders.map((_, position) => {
    const at = [...path, position];
    return (
      <div key={position} className="flex flex-wrap items-center gap-1.5">
        <ColumnSetting bare label="Order by" path={[...at, 'column']} table={table} className="flex-1 basis-32" />
        <ChoiceSetting
          bare
          label="Direction"
          path={[...at, 'direction']}
          options={DIRECTIONS}
          fallback="asc"
          className="w-32"
        />
        <ChoiceSetting bare label="Nulls" path={[...at, 'nulls']} options={NULLS} fallback="last" className="w-28" />
        <RemoveButton label="Remove order" path={at} />
      </div>
    );
  });
}
