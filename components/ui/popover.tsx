'use client';
import { Popover as Radix } from 'radix-ui';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { cn } from './cn';

interface PopoverProps extends ComponentProps<typeof Radix.Content> {
  trigger: ReactElement;
  'aria-label': string;
  open?: boolean;
  onOpenChange?(open: boolean): void;
}

export function Popover({ trigger, open, onOpenChange, className, ...props }: PopoverProps): ReactNode {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          {...props}
          className={cn(
            'floating max-h-(--radix-popover-content-available-height) w-80 max-w-[92vw] overflow-y-auto p-3',
            className,
          )}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}
