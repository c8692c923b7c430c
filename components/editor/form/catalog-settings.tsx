import type { ReactElement, ReactNode } from 'react';
import { FormField } from '@/components/ui/form-field';
import type { Column } from '@/lib/model/catalog';
import type { TableName } from '@/lib/model/definition/relation';
import { shortName, tableId } from '@/lib/model/suggestions/table-names';
import { useTable, useTables } from '../state/use-catalog';
import { Picker, type PickerOption } from './picker';
import { useSetting, type SettingProps } from './use-setting';

export function columnOptions(columns: Column[] = []): PickerOption[] {
  return columns.map(({ name, type }) => ({ value: name, hint: type.display }));
}

interface ColumnSettingProps extends SettingProps {
  table: TableName;
  /** Shown in place of what the path holds. */
  value?: string;
  /** Offers to leave the key out, under these words. */
  unset?: string;
  /** `column` is undefined for a name that the catalog does not list. */
  onPick?(name: string, column?: Column): void;
}

export function ColumnSetting({ path, table, value, unset, onPick, ...labelled }: ColumnSettingProps): ReactNode {
  const setting = useSetting<string>(path);
  const columns = useTable(table).data?.columns;
  const pick = (name: string): void =>
    onPick
      ? onPick(
          name,
          columns?.find((column) => column.name === name),
        )
      : setting.set(name);
  return (
    <FormField {...labelled}>
      <Picker
        label={labelled.label}
        value={value ?? setting.value}
        options={columnOptions(columns)}
        placeholder={unset}
        className={setting.className}
        onChange={pick}
        onType={pick}
        onClear={unset ? () => setting.set(undefined) : undefined}
      />
    </FormField>
  );
}

interface TablePickerProps {
  label: string;
  value?: TableName;
  placeholder?: string;
  onChange(table: TableName): void;
  trigger?: ReactElement;
}

export function TablePicker({ value, onChange, ...props }: TablePickerProps): ReactNode {
  const tables = useTables();
  const listed = value && !tables.some((table) => tableId(table) === tableId(value)) ? [value, ...tables] : tables;
  const options = listed.map((table) => ({ value: tableId(table), label: shortName(table) }));
  return (
    <Picker
      {...props}
      value={value && tableId(value)}
      options={options}
      onChange={(id) => {
        const [schema = '', table = ''] = JSON.parse(id) as string[];
        onChange({ schema, table });
      }}
      onType={(text) => {
        const [, schema = 'public', table = text] = /^([^.]+)\.(.+)$/.exec(text) ?? [];
        onChange({ schema, table });
      }}
    />
  );
}
