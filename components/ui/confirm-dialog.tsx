'use client';
import { useMutation } from '@tanstack/react-query';
import { useRef, type ReactNode } from 'react';
import { Button } from './button';
import { Dialog } from './dialog';
import { ErrorNotice } from './error-notice';

interface ConfirmDialogProps {
  open?: boolean;
  onClose(): void;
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
  const { confirmLabel, danger, onConfirm, onClose, size = 'sm', children, ...dialog } = props;
  // `isPending` disables the button a moment too late for a double click.
  const sending = useRef(false);
  const action = useMutation({
    mutationFn: async () => onConfirm(),
    onSuccess: onClose,
    onSettled: () => void (sending.current = false),
  });

  function submit(): void {
    if (sending.current) return;
    sending.current = true;
    action.mutate();
  }

  function close(): void {
    action.reset();
    onClose();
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
    <Dialog {...dialog} size={size} onClose={close} onSubmit={submit} footer={footer}>
      {children}
      {action.error && <ErrorNotice error={action.error} />}
    </Dialog>
  );
}
