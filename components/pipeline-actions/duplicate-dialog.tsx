'use client';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { duplicatePipeline } from '@/lib/model/api/pipelines';
import { NameDialog, type PipelineDialogProps } from './name-dialog';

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
