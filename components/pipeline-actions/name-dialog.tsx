'use client';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { duplicatePipeline, renamePipeline } from '@/lib/model/api/pipelines';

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

function NameDialog({ hint, initialName, onConfirm, ...dialog }: NameDialogProps): ReactNode {
  const [name, setName] = useState(initialName);
  return (
    <ConfirmDialog {...dialog} onConfirm={() => onConfirm(name)}>
      <FormField label="Name" hint={hint}>
        <Input value={name} onChange={(event) => setName(event.target.value)} required />
      </FormField>
    </ConfirmDialog>
  );
}

export function RenamePipelineDialog({ pipeline: { id, name }, onClose }: PipelineDialogProps): ReactNode {
  const rename = useApiMutation(renamePipeline);
  return (
    <NameDialog
      title={`Rename ${name}`}
      confirmLabel="Rename"
      hint="The indexes keep their names. A pipeline file finds its pipeline by name, so change it there too."
      initialName={name}
      onConfirm={(name) => rename.mutateAsync({ params: { id }, body: { name } })}
      onClose={onClose}
    />
  );
}

export function DuplicatePipelineDialog({ pipeline, onClose }: PipelineDialogProps): ReactNode {
  const router = useRouter();
  const duplicate = useApiMutation(duplicatePipeline, {
    onSuccess: (copy) => router.push(`/pipelines/${copy.id}/edit`),
  });
  return (
    <NameDialog
      title={`Duplicate ${pipeline.name}`}
      confirmLabel="Duplicate"
      hint="The copy takes the last saved mapping, and writes to indexes of its own, named after it."
      initialName={`${pipeline.name} copy`}
      onConfirm={(name) => duplicate.mutateAsync({ params: { id: pipeline.id }, body: { name } })}
      onClose={onClose}
    />
  );
}
