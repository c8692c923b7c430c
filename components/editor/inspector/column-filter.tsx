import type { ReactNode } from 'react';
import type { Column } from '@/lib/model/catalog';
import { OPERATORS } from '@/lib/model/definition/describe-filter';
import type { FilterValue, Scalar } from '@/lib/model/definition/primitives';
import type { ColumnFilter, TableName } from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { ChoiceSetting, ColumnSetting, ListSetting, TextSetting } from '../form/settings';
import { EXACT, isReference, LOOSE, referring, TEXT } from '../form/typed-values';
import { useActions, useEditor } from '../state/editor-context';
import { useTable } from '../state/use-catalog';

type Operator = ColumnFilter['op'];

/** A value that the column's type accepts, so that a new condition runs at once. */
function startingValue(column?: Column): Scalar {
  const { category, enumLabels } = column?.type ?? {};
  if (category === 'D') return new Date().toISOString().slice(0, 10);
  return category === 'N' ? 0 : category === 'B' ? true : (enumLabels?.[0] ?? '');
}

function reshape(name: string, op: Operator, values: FilterValue[], fallback: Scalar): ColumnFilter {
  const [first = fallback, second = first] = values;
  if (op === 'is_null' || op === 'is_not_null') return { column: name, op };
  if (op === 'in' || op === 'not_in') return { column: name, op, value: values.filter((value) => value !== '') };
  return op === 'between' ? { column: name, op, value: [first, second] } : { column: name, op, value: first };
}

export function ColumnFilterRow({
  filter,
  path,
  table,
}: {
  filter: ColumnFilter;
  path: Path;
  table: TableName;
}): ReactNode {
  const { set } = useActions();
  const { entry } = useEditor();
  const column = useTable(table).data?.columns.find(({ name }) => name === filter.column);
  const values = 'value' in filter ? [filter.value].flat() : [];
  const labels = column?.type.enumLabels;
  const notation = referring(!column ? EXACT : ['N', 'B'].includes(column.type.category) ? LOOSE : TEXT);
  const box = (label: string, ...keys: Path): ReactNode =>
    labels && !filter.op.endsWith('like') && !values.some(isReference) && !entry.forEach ? (
      <ChoiceSetting bare label={label} path={[...path, ...keys]} options={labels} className="flex-1 basis-24" />
    ) : (
      <TextSetting
        bare
        label={label}
        path={[...path, ...keys]}
        notation={notation}
        whenEmpty=""
        className="flex-1 basis-20"
      />
    );
  return (
    <div className="flex min-w-0 flex-1 flex-wrap items-start gap-1.5">
      <ColumnSetting
        bare
        label="Filter column"
        path={[...path, 'column']}
        table={table}
        className="flex-1 basis-32"
        onPick={(name, picked) => {
          const kept = picked?.type.cast === column?.type.cast ? values : [];
          set(path, reshape(name, filter.op, kept, startingValue(picked)));
        }}
      />
      <ChoiceSetting<Operator>
        bare
        label="Operator"
        path={[...path, 'op']}
        className="w-36"
        options={Object.entries(OPERATORS).map(([value, label]) => ({ value: value as Operator, label }))}
        onChange={(op = 'eq') => set(path, reshape(filter.column, op, values, startingValue(column)))}
      />
      {filter.op === 'in' || filter.op === 'not_in' ? (
        <ListSetting
          bare
          keepEmpty
          label="Values"
          path={[...path, 'value']}
          notation={notation}
          options={labels?.map((value) => ({ value }))}
          className="flex-1 basis-32"
        />
      ) : filter.op === 'between' ? (
        <>
          {box('From', 'value', 0)}
          {box('To', 'value', 1)}
        </>
      ) : (
        'value' in filter && box('Value', 'value')
      )}
    </div>
  );
}
