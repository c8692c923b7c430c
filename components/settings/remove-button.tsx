'use client';
import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { MadeKeys } from './made-keys';

interface RemoveButtonProps {
  verb: string;
  subject: string;
  /** The user or the key whose API keys go too, unless they are kept. */
  makerId?: string;
  onConfirm(choice: { keepKeys: boolean }): Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

export function RemoveButton({ verb, subject, makerId, onConfirm, children }: RemoveButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [keepKeys, setKeepKeys] = useState(false);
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
        onConfirm={() => onConfirm({ keepKeys })}
        onClose={() => {
          setOpen(false);
          setKeepKeys(false);
        }}
      >
        <p>{children}</p>
        {makerId && <MadeKeys makerId={makerId} keepKeys={keepKeys} onChange={setKeepKeys} />}
      </ConfirmDialog>
    </>
  );
}
