import { Command } from 'cmdk';
import { Check, ChevronsUpDown } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { useFieldControl } from '@/components/ui/form-field';
import { Popover } from '@/components/ui/popover';
import { toReport } from '@/lib/model/errors';
import { formatCount } from '@/lib/model/format';
import { matching } from './matching';

const MAX_SHOWN = 60;

export interface PickerOption {
  value: string;
  label?: string;
  hint?: string;
}

interface PickerProps {
  /** What is picked, such as "Column". */
  label: string;
  value?: string;
  options: PickerOption[];
  /** Why the options could not be read. */
  error?: Error | null;
  onChange(value: string): void;
  /** Takes a name that is not in the list, so that editing goes on when the catalog cannot be read. */
  onType?(text: string): void;
  /** Offers to pick nothing, under the placeholder's words. */
  onClear?(): void;
  placeholder?: string;
  trigger?: ReactElement;
  className?: string;
}

/** A choice among names from the database, which may be thousands: it is searched, and shows the best few. */
export function Picker(props: PickerProps): ReactNode {
  const { label, value, options, placeholder = 'Choose…', trigger, className } = props;
  const [open, setOpen] = useState(false);
  const control = useFieldControl();
  const shown = options.find((option) => option.value === value)?.label ?? value;
  const button = (
    <button
      type="button"
      role="combobox"
      aria-expanded={open}
      aria-label={label}
      {...control}
      className={cn('control flex h-8 items-center justify-between gap-2 text-left', className)}
    >
      <span className={cn('truncate', shown ? 'font-mono text-xs' : 'text-muted')}>{shown ?? placeholder}</span>
      <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
    </button>
  );
  return (
    <Popover
      aria-label={`${label} choices`}
      trigger={trigger ?? button}
      open={open}
      onOpenChange={setOpen}
      className="p-0"
    >
      <Choices {...props} onDone={() => setOpen(false)} />
    </Popover>
  );
}

function Choices(props: PickerProps & { onDone(): void }): ReactNode {
  const { label, value, options, error, onChange, onType, onClear, placeholder, onDone } = props;
  const [search, setSearch] = useState('');
  const found = matching(options, search, (option) => option.label ?? option.value);
  const typed = search.trim();
  const item = (key: string, content: ReactNode, choose: () => void): ReactNode => (
    <Command.Item
      key={key}
      value={key}
      className="menu-item aria-selected:bg-hover"
      onSelect={() => {
        choose();
        onDone();
      }}
    >
      {content}
    </Command.Item>
  );
  return (
    <Command shouldFilter={false} label={`Search ${label.toLowerCase()} choices`}>
      <Command.Input
        value={search}
        onValueChange={setSearch}
        placeholder={options.length > 0 ? 'Search…' : undefined}
        className="h-9 w-full border-b px-3 outline-none placeholder:text-muted"
      />
      <Command.List className="max-h-64 overflow-y-auto p-1">
        {onClear && !typed && item('nothing', <span className="text-muted">{placeholder}</span>, onClear)}
        {found.slice(0, MAX_SHOWN).map((option, position) =>
          item(
            `option ${position}`,
            <>
              <span className="truncate font-mono text-xs">{option.label ?? option.value}</span>
              {option.value === value && <Check className="text-accent" />}
              <span className="ml-auto max-w-1/2 shrink-0 truncate text-xs text-muted">{option.hint}</span>
            </>,
            () => onChange(option.value),
          ),
        )}
        {onType && typed && !options.some((option) => (option.label ?? option.value) === typed)
          ? item('typed', <span className="truncate">Use “{typed}”</span>, () => onType(typed))
          : null}
      </Command.List>
      {error && (
        <p role="alert" className="border-t px-3 py-2 text-xs text-danger">
          The list could not be read: {toReport(error).message}
        </p>
      )}
      {(found.length > MAX_SHOWN || (found.length === 0 && !(error && typed))) && (
        <p className="border-t px-3 py-2 text-xs text-muted">
          {found.length === 0
            ? typed || !onType
              ? 'Nothing listed has that name.'
              : 'Type one, then press Enter.'
            : `${formatCount(found.length - MAX_SHOWN)} more. Type to narrow the list.`}
        </p>
      )}
    </Command>
  );
}
