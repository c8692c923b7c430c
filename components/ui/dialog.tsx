'use client';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useEffect, type ReactNode } from 'react';
import { Button } from './button';
import { cn } from './cn';
import { countOpenDialog } from './open-dialogs';
import { returnFocus } from './return-focus';

const WIDTHS = { sm: 'max-w-md', md: 'max-w-xl', lg: 'max-w-3xl', xl: 'max-w-5xl' };

interface DialogProps {
  onClose(): void;
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof WIDTHS;
  footer?: ReactNode;
  /** Makes the dialog a form, which Enter or a `type="submit"` button sends. */
  onSubmit?(): void;
  /** A click outside does not close it, since what it shows cannot be had again. */
  persistent?: boolean;
  children?: ReactNode;
}

/** It is shown by being rendered. */
export function Dialog(props: DialogProps): ReactNode {
  const { onClose, title, description, size = 'md', footer, onSubmit, children } = props;
  useEffect(() => countOpenDialog(), []);
  const Frame = onSubmit ? 'form' : 'div';
  return (
    <Radix.Root open onOpenChange={(next) => next || onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Radix.Content
          {...(!description && { 'aria-describedby': undefined })}
          onCloseAutoFocus={returnFocus}
          onInteractOutside={(event) => props.persistent && event.preventDefault()}
          className={cn(
            'floating fixed inset-x-3 top-[8dvh] mx-auto flex max-h-[84dvh] flex-col rounded-xl bg-surface',
            WIDTHS[size],
          )}
        >
          <Frame
            className="flex min-h-0 flex-col"
            onSubmit={(event) => {
              event.preventDefault();
              // React passes events through portals, so a form around the dialog would be sent too.
              event.stopPropagation();
              onSubmit?.();
            }}
          >
            <div className="space-y-1 p-5 pr-12 pb-3">
              <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
              {description && <Radix.Description className="text-muted">{description}</Radix.Description>}
            </div>
            {children && <div className="min-h-0 space-y-4 overflow-y-auto px-5 pt-1 pb-5">{children}</div>}
            {footer && <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
          </Frame>
          <Radix.Close asChild>
            <Button variant="ghost" size="sm" aria-label="Close" className="absolute top-4 right-4 w-7 px-0">
              <X />
            </Button>
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
