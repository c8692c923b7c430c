'use client';
import { Tooltip as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

export function Tooltip({ content, children }: { content: ReactNode; children: ReactElement }): ReactNode {
  return (
    <Radix.Root disableHoverableContent>
      {/* Focus that a dialog moves here must not open it, or Escape would close the tooltip and leave the dialog. */}
      <Radix.Trigger asChild onFocus={(event) => event.target.matches(':focus-visible') || event.preventDefault()}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content sideOffset={6} className="z-50 max-w-72 rounded-md bg-fg px-2 py-1 text-xs text-canvas">
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
