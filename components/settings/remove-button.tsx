'use client';
import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';

interface RemoveButtonProps {
  verb: string;
  subject: string;
  onConfirm(): Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

export function RemoveButton({ verb, subject, onConfirm, children }: RemoveButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton size="sm" label={`${verb} ${subject}`} onClick={() => setOpen(true)}>
        <Trash2 />
      </IconButton>
      <ConfirmDialog
        danger
        open={open}
        title={`${verb} ${subject}?`}
        confirmLabel={verb}
        onConfirm={onConfirm}
        onClose={() => setOpen(false)}
      >
        <p>{children}</p>
      </ConfirmDialog>
    </>
  );
}
