'use client';
import { Check, ChevronsUpDown } from 'lucide-react';
import { Select as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './form-field';

export interface SelectOption<Value extends string> {
  value: Value;
  label?: ReactNode;
  /** Shown in the list only, beside the label. */
  hint?: ReactNode;
}

interface SelectProps<Value extends string> {
  value: Value | undefined;
  onChange(value: Value): void;
  options: readonly (SelectOption<Value> | Value)[];
  placeholder?: string;
  disabled?: boolean;
  className?: string;
  'aria-label'?: string;
}

// Radix keeps the empty string for "nothing chosen", so values carry a prefix and any string can be an option.
const PREFIX = ':';

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { value, onChange, placeholder = 'Choose…', disabled, className } = props;
  const options = props.options.map((option): SelectOption<Value> =>
    typeof option === 'string' ? { value: option } : option,
  );
  const chosen = options.find((option) => option.value === value);
  return (
    <Radix.Root
      value={value === undefined ? '' : PREFIX + value}
      onValueChange={(next) => next && onChange(next.slice(PREFIX.length) as Value)}
      disabled={disabled}
    >
      <Radix.Trigger
        {...useFieldControl()}
        aria-label={props['aria-label']}
        className={cn('control flex h-8 items-center justify-between gap-2 text-left', className)}
      >
        <span className={cn('truncate', !chosen && !value && 'text-muted')}>
          {chosen?.label ?? (value || placeholder)}
        </span>
        <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-[min(22rem,var(--radix-select-content-available-height))] max-w-[92vw] min-w-(--radix-select-trigger-width)"
        >
          <Radix.Viewport className="p-1">
            {options.map((option) => (
              <Radix.Item key={option.value} value={PREFIX + option.value} className="menu-item relative pr-8">
                <Radix.ItemText>{option.label ?? option.value}</Radix.ItemText>
                {option.hint && <span className="ml-auto pl-3 text-xs text-muted">{option.hint}</span>}
                <Radix.ItemIndicator className="absolute right-2 text-accent">
                  <Check />
                </Radix.ItemIndicator>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
