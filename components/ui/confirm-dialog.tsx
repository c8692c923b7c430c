'use client';
import { useMutation } from '@tanstack/react-query';
import { Slot } from 'radix-ui';
import { useRef, useState, type ReactElement, type ReactNode } from 'react';
import { Button } from './button';
import { Dialog } from './dialog';
import { ErrorNotice } from './error-notice';

interface ConfirmDialogProps {
  /** The button that opens it. Without one, the dialog is shown by being rendered, until `onClose`. */
  trigger?: ReactElement;
  onClose?(): void;
  title: ReactNode;
  /** The button's words: a verb and its object. */
  confirmLabel: string;
  danger?: boolean;
  size?: 'sm' | 'md';
  /** The dialog waits for it, then closes, or stays open and shows the error. */
  onConfirm(): unknown;
  /** What will happen, or the fields that the action needs. */
  children?: ReactNode;
}

export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const { trigger, confirmLabel, danger, onConfirm, onClose, size = 'sm', children, ...dialog } = props;
  const [triggered, setTriggered] = useState(false);
  // `isPending` disables the button a moment too late for a double click.
  const sending = useRef(false);
  const action = useMutation({
    mutationFn: async () => onConfirm(),
    onSuccess: hide,
    onSettled: () => void (sending.current = false),
  });

  function submit(): void {
    if (sending.current) return;
    sending.current = true;
    action.mutate();
  }

  function hide(): void {
    setTriggered(false);
    onClose?.();
  }

  function close(): void {
    action.reset();
    hide();
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant={danger ? 'danger' : 'primary'} loading={action.isPending}>
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <>
      {trigger && <Slot.Root onClick={() => setTriggered(true)}>{trigger}</Slot.Root>}
      {(!trigger || triggered) && (
        <Dialog {...dialog} size={size} onClose={close} onSubmit={submit} footer={footer}>
          {children}
          {action.error && <ErrorNotice error={action.error} />}
        </Dialog>
      )}
    </>
  );
}
