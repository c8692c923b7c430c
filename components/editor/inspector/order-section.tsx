import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import type { Order, TableName } from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { ColumnSetting } from '../form/catalog-settings';
import { ChoiceSetting } from '../form/choice-setting';
import { RemoveButton, Section } from '../form/section';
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

export function OrderSection({ path, table }: { path: Path; table: TableName }): ReactNode {
  const { value: orders = [], set } = useSetting<Order[]>(path);
  const unused = useTable(table).data?.columns.filter(({ name }) => !orders.some(({ column }) => column === name));
  const time = unused?.find((column) => column.type.category === 'D');
  const next: Order = time ? { column: time.name, direction: 'desc' } : { column: unused?.[0]?.name ?? 'id' };
  const add = (
    <Button variant="ghost" size="sm" onClick={() => set([...orders, next])}>
      <Plus /> Add order
    </Button>
  );
  return (
    <Section title="Order" hint={orders.length === 0 ? 'By primary key.' : undefined} actions={add}>
      {orders.map((_, position) => {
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
            <ChoiceSetting
              bare
              label="Nulls"
              path={[...at, 'nulls']}
              options={NULLS}
              fallback="last"
              className="w-28"
            />
            <RemoveButton label="Remove order" path={at} />
          </div>
        );
      })}
    </Section>
  );
}
