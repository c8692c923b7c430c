import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AddButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { describeValue } from '@/lib/model/definition/describe-filter';
import type { Scalar } from '@/lib/model/definition/primitives';
import { Picker, type PickerOption } from './picker';
import { isReference, TEXT, type Notation } from './typed-values';
import { useSetting, type SettingProps } from './use-setting';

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
