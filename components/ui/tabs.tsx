'use client';
import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { cn } from './cn';

interface TabsProps<Value extends string> {
  'aria-label': string;
  value: Value;
  onChange(value: Value): void;
  tabs: readonly { value: Value; label: ReactNode }[];
  /** Sits at the end of the row of tabs. */
  aside?: ReactNode;
  className?: string;
  listClassName?: string;
  panelClassName?: string;
  /** The panel of the selected tab. */
  children: ReactNode;
}

export function Tabs<Value extends string>(props: TabsProps<Value>): ReactNode {
  const { value, onChange, tabs, aside, className, listClassName, panelClassName, children } = props;
  return (
    <Radix.Root
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className={cn('flex min-h-0 min-w-0 flex-col', className)}
    >
      <div className={cn('flex shrink-0 items-center gap-3 shadow-[inset_0_-1px_var(--color-line)]', listClassName)}>
        <Radix.List aria-label={props['aria-label']} className="flex flex-1 gap-5 overflow-x-auto">
          {tabs.map((tab) => (
            <Radix.Trigger
              key={tab.value}
              value={tab.value}
              className="flex h-10 items-center gap-1.5 border-y-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-fg aria-selected:border-b-accent aria-selected:text-fg"
            >
              {tab.label}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {aside}
      </div>
      <Radix.Content value={value} className={cn('min-h-0 flex-1 -outline-offset-2', panelClassName)}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
