'use client';
import { useState, type ReactNode } from 'react';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';

export interface PipelineDialogProps {
  pipeline: { id: string; name: string };
  onClose(): void;
}

interface NameDialogProps {
  title: string;
  confirmLabel: string;
  hint: string;
  initialName: string;
  onConfirm(name: string): Promise<unknown>;
  onClose(): void;
}

export function NameDialog({ hint, initialName, onConfirm, ...dialog }: NameDialogProps): ReactNode {
  const [name, setName] = useState(initialName);
  return (
    <ConfirmDialog {...dialog} onConfirm={() => onConfirm(name)}>
      <FormField label="Name" hint={hint}>
        <Input value={name} onChange={(event) => setName(event.target.value)} required />
      </FormField>
    </ConfirmDialog>
  );
}
