import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { AddButton } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { cn } from '@/components/ui/cn';
import { FormField } from '@/components/ui/form-field';
import { Input, Textarea } from '@/components/ui/input';
import { Select, type SelectOption } from '@/components/ui/select';
import type { Column } from '@/lib/model/catalog';
import { describeValue } from '@/lib/model/definition/describe-filter';
import type { Scalar } from '@/lib/model/definition/primitives';
import type { TableName } from '@/lib/model/definition/relation';
import { shortName, tableId } from '@/lib/model/suggestions/table-names';
import { useTable, useTables } from '../state/use-catalog';
import { Picker, type PickerOption } from './picker';
import { isReference, NUMBER, TEXT, type Notation } from './typed-values';
import { useSetting, type SettingProps } from './use-setting';
import { useTyping, type TypingOptions } from './use-typing';

interface TextSettingProps extends SettingProps, TypingOptions {
  /** What applies while the box is empty. */
  placeholder?: string | number;
  rows?: number;
}

/** A box whose text waits may be in a section that starts folded. */
function unfold(box: HTMLElement | null): void {
  box?.closest('details')?.setAttribute('open', '');
}

export function TextSetting(props: TextSettingProps): ReactNode {
  const { path, notation, placeholder, whenEmpty, rows, apply, ...labelled } = props;
  const { className } = useSetting<unknown>(path);
  const { box, error } = useTyping(props);
  const Box = rows ? Textarea : Input;
  return (
    <FormField {...labelled} error={error}>
      <Box
        {...(rows && { rows })}
        {...box}
        ref={error ? unfold : undefined}
        placeholder={placeholder?.toString()}
        inputMode={notation === NUMBER ? 'decimal' : undefined}
        autoComplete="off"
        className={cn('font-mono text-xs', className)}
      />
    </FormField>
  );
}

export function NumberSetting(props: Omit<TextSettingProps, 'notation'>): ReactNode {
  return <TextSetting {...props} notation={NUMBER} />;
}

interface ChoiceSettingProps<Value extends string> extends SettingProps {
  options: readonly (SelectOption<Value> | Value)[];
  /** The option that applies when the key is left out. Choosing it leaves the key out. */
  fallback?: Value;
  /** Offers to leave the key out, under these words. */
  unset?: string;
  onChange?(value: Value | undefined): void;
}

export function ChoiceSetting<Value extends string>(props: ChoiceSettingProps<Value>): ReactNode {
  const { path, options, fallback = '', unset, onChange, ...labelled } = props;
  const { value = fallback, set, className } = useSetting<Value>(path);
  return (
    <FormField {...labelled}>
      <Select<Value | ''>
        value={value}
        options={unset ? [{ value: '', label: unset }, ...options] : options}
        className={className}
        onChange={(next) => (onChange ?? set)(next === fallback ? undefined : (next as Value))}
      />
    </FormField>
  );
}

export function CheckSetting(props: SettingProps & { fallback?: boolean }): ReactNode {
  const { path, fallback = false, bare, ...labelled } = props;
  const { value = fallback, set } = useSetting<boolean>(path);
  return <Checkbox {...labelled} checked={value} onChange={(next) => set(next === fallback ? undefined : next)} />;
}

interface ListSettingProps extends SettingProps {
  options?: PickerOption[];
  /** Only the options may be added. */
  closed?: boolean;
  notation?: Notation;
  /** An empty list is written, where it is not the same as none. */
  keepEmpty?: boolean;
  /** For a list that other parts of the mapping must follow. */
  onChange?(items: Scalar[] | undefined): void;
}

/** An ordered list of names or values, picked or typed. */
export function ListSetting(props: ListSettingProps): ReactNode {
  const { path, label, hint, bare, className, options = [], closed, notation = TEXT, keepEmpty, onChange } = props;
  const { value: items = [], set } = useSetting<Scalar[]>(path);
  const write = (next: Scalar[]): void => (onChange ?? set)(next.length > 0 || keepEmpty ? next : undefined);
  const add = (text: string): void => {
    const item = notation.read(text);
    write([...new Set([...items, typeof item === 'object' && !isReference(item) ? text : (item as Scalar)])]);
  };
  return (
    <div role="group" aria-label={label} className={cn('min-w-0 space-y-1.5', className)}>
      {!bare && <p className="text-xs font-medium">{label}</p>}
      <div className="flex min-h-8 flex-wrap items-center gap-1">
        {items.map((item, position) => (
          <span
            key={position}
            className="flex h-6 max-w-full items-center rounded-md border bg-subtle pl-2 font-mono text-xs"
          >
            <span className="truncate">{describeValue(item)}</span>
            <button
              type="button"
              aria-label={`Remove ${describeValue(item)}`}
              className="grid size-6 shrink-0 place-items-center text-muted hover:text-fg"
              onClick={() => write(items.toSpliced(position, 1))}
            >
              <X className="size-3" />
            </button>
          </span>
        ))}
        <Picker
          label={label}
          options={options.filter((option) => !items.includes(option.value))}
          onChange={add}
          onType={closed ? undefined : add}
          trigger={
            <AddButton variant="ghost" aria-label={`Add to ${label.toLowerCase()}`}>
              Add
            </AddButton>
          }
        />
      </div>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}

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
  const { data, error } = useTable(table);
  const columns = data?.columns;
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
        error={error}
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
  const { data, error } = useTables();
  const tables = data?.items ?? [];
  const listed = value && !tables.some((table) => tableId(table) === tableId(value)) ? [value, ...tables] : tables;
  const options = listed.map((table) => ({ value: tableId(table), label: shortName(table) }));
  return (
    <Picker
      {...props}
      value={value && tableId(value)}
      options={options}
      error={error}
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
