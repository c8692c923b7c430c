'use client';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { cn } from './cn';

interface MenuProps extends ComponentProps<typeof Radix.Content> {
  trigger: ReactElement;
}

export function Menu({ trigger, className, ...props }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          {...props}
          className={cn(
            'floating max-h-(--radix-dropdown-menu-content-available-height) max-w-[min(22rem,92vw)] min-w-44 overflow-y-auto p-1',
            className,
          )}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps extends ComponentProps<typeof Radix.Item> {
  icon?: ReactNode;
  /** A second line that says what the item does. */
  hint?: ReactNode;
  danger?: boolean;
}

export function MenuItem({ icon, hint, danger, className, children, ...props }: MenuItemProps): ReactNode {
  return (
    <Radix.Item {...props} className={cn('menu-item', hint && 'items-start', danger && 'text-danger', className)}>
      {props.asChild ? (
        children
      ) : (
        <>
          {icon && <span className={cn('flex h-5 items-center', !danger && 'text-muted')}>{icon}</span>}
          <span className="min-w-0 flex-1">
            {children}
            {hint && <span className="block text-xs text-muted">{hint}</span>}
          </span>
        </>
      )}
    </Radix.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Radix.Label className="px-2 py-1 text-xs text-muted">{children}</Radix.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}
