'use client';
import type { ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { renamePipeline } from '@/lib/model/api/pipelines';
import { NameDialog, type PipelineDialogProps } from './name-dialog';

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
