import { omit } from 'es-toolkit';
import type { ReactNode } from 'react';
import { FormField } from '@/components/ui/form-field';
import { Select } from '@/components/ui/select';
import type { Column } from '@/lib/model/catalog';
import {
  columnOf,
  FIELD_TYPES,
  isColumnField,
  kindOf,
  SCALAR_TYPES,
  TIME_FORMATS,
  TRANSFORMS,
  type Field,
  type FieldOf,
  type FieldType,
  type ValueType,
} from '@/lib/model/definition/field';
import type { TableName } from '@/lib/model/definition/relation';
import { setAt } from '@/lib/model/edits/at-path';
import { renameField } from '@/lib/model/edits/fields';
import {
  appliesTo,
  changeColumn,
  changeType,
  columnInSql,
  keysOf,
  nameAfterColumn,
  quotedColumn,
} from '@/lib/model/edits/kinds';
import { fieldsAt, namesAt, outline, parentOf } from '@/lib/model/edits/outline';
import type { Path } from '@/lib/model/errors';
import { columnType } from '@/lib/model/suggestions/column-field';
import { ChoiceSetting, ColumnSetting, ListSetting, NumberSetting, TextSetting } from '../form/settings';
import { notationOf, referring } from '../form/typed-values';
import { useActions, useEditor } from '../state/editor-context';
import { useTable } from '../state/use-catalog';
import { TYPE_HINTS } from '../wording';

interface ValueProps<Shown = Field> {
  field: Shown;
  path: Path;
  /** The table whose columns the value is made of. */
  table: TableName;
}

const TYPE_OPTIONS = FIELD_TYPES.map((value) => ({ value, hint: TYPE_HINTS[value] }));

/** Where a leaf's value comes from: a column, an expression, a constant or a pair of coordinates. */
export function SourceSettings({ field, path, table }: ValueProps): ReactNode {
  const { pipeline, saved } = useEditor();
  const { set, edit } = useActions();
  const columns = useTable(table).data?.columns;
  const keys = keysOf(kindOf(field));
  if (field.kind === 'geo') return <PointSettings field={field} path={path} table={table} />;
  if (field.kind === 'constant')
    return (
      <TextSetting label="Value" path={[...path, 'value']} notation={referring(notationOf(field.type))} whenEmpty="" />
    );

  function pickColumn(name: string, column?: Column): void {
    const dotted = namesAt(pipeline, path).join('.');
    // Searches may rely on a name that has been saved, so only a new field is renamed.
    const isSaved = outline(saved.definition, path.slice(0, 2)).some(({ names }) => names.join('.') === dotted);
    const next = nameAfterColumn(field, name);
    const keeps = isSaved || fieldsAt(pipeline, parentOf(path)).some((sibling) => sibling.name === next);
    const changed = changeColumn(field, name, column && columnType(column));
    edit((current) => renameField(setAt(current, path, changed), path, keeps ? field.name : next).pipeline);
  }

  const rest = omit(field as Field & { column?: string; sql?: string }, ['column', 'sql']);
  const written = 'sql' in field;

  function switchOperand(): void {
    const names = columns?.map(({ name }) => name);
    const { sql, column } = field as { sql?: string; column?: string };
    const read = (sql === undefined ? column : columnInSql(sql, names)) ?? names?.[0] ?? 'id';
    set(path, { ...rest, ...(written ? { column: read } : { sql: quotedColumn(read) }) });
  }

  return (
    <>
      {keys.includes('column') && keys.includes('sql') && (
        <FormField label="Of">
          <Select
            value={written ? 'an expression' : 'a column'}
            options={['a column', 'an expression']}
            onChange={switchOperand}
          />
        </FormField>
      )}
      {keys.includes('column') && !written && (
        <ColumnSetting
          label="Column"
          path={[...path, 'column']}
          value={isColumnField(field) ? columnOf(field) : undefined}
          table={table}
          onPick={pickColumn}
        />
      )}
      {written && (
        <TextSetting
          label="SQL"
          hint={`One expression over the columns of ${table.table}.`}
          path={[...path, 'sql']}
          rows={2}
          className="order-last col-span-full"
        />
      )}
    </>
  );
}

function PointSettings({ field, path, table }: ValueProps<FieldOf<'geo'>>): ReactNode {
  const { set } = useActions();
  const single = omit(field, ['lat', 'lon']);
  const pair = omit(field, ['column']);
  return (
    <>
      <ColumnSetting
        label="Latitude"
        path={[...path, 'lat']}
        table={table}
        onPick={(lat) => set(path, { ...pair, lat })}
      />
      <ColumnSetting
        label="Longitude"
        path={[...path, 'lon']}
        table={table}
        onPick={(lon) => set(path, { ...pair, lon })}
      />
      <ColumnSetting
        label="Or a point column"
        path={[...path, 'column']}
        table={table}
        onPick={(column) => set(path, { ...single, column })}
      />
    </>
  );
}

/** The type, and the keys that only some types take. */
export function TypeSettings({ field, path }: Omit<ValueProps, 'table'>): ReactNode {
  const { set } = useActions();
  const keys = keysOf(kindOf(field));
  // A key that is set stays in sight even where it does nothing, so that it can be cleared.
  const shows = (key: string): boolean =>
    keys.includes(key) && (field.kind === 'avg' || key in field || appliesTo(key, field as Partial<ValueType>));
  const at = (key: string): Path => [...path, key];
  return (
    <>
      {shows('type') && (
        <ChoiceSetting<FieldType>
          label="Type"
          path={at('type')}
          options={TYPE_OPTIONS}
          unset={field.kind === 'constant' || field.kind === 'sum' ? 'Automatic' : undefined}
          onChange={(type) => set(path, changeType(field, type))}
        />
      )}
      {shows('values') && <ChoiceSetting label="Type of its values" path={at('values')} options={SCALAR_TYPES} />}
      {shows('dimensions') && <NumberSetting label="Dimensions" path={at('dimensions')} />}
      {shows('scale') && <NumberSetting label="Decimal places" path={at('scale')} placeholder="all" />}
      {shows('format') && (
        <ChoiceSetting label="Format" path={at('format')} options={TIME_FORMATS} unset="Engine's own" />
      )}
      {shows('default') && (
        <TextSetting
          label="Default"
          path={at('default')}
          notation={notationOf('type' in field && field.type ? field.type : 'double')}
          placeholder="null"
        />
      )}
      {shows('transforms') && (
        <ListSetting
          label="Transforms"
          path={at('transforms')}
          options={TRANSFORMS.map((value) => ({ value }))}
          closed
          className="order-last col-span-2"
        />
      )}
      {shows('variants') && (
        <ListSetting label="Variants, in sort order" path={at('variants')} className="order-last col-span-full" />
      )}
    </>
  );
}
