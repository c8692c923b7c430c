'use client';
import { useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { Checkbox } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { QueryState } from '@/components/ui/query-state';
import { deletePipeline, previewPipelineDeletion, type PipelineDeletion } from '@/lib/model/api/pipelines';
import { countOf } from '@/lib/model/format';
import type { PipelineDialogProps } from './name-dialog';

export function DeletePipelineDialog({ pipeline: { id, name }, onClose }: PipelineDialogProps): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const [force, setForce] = useState(false);
  const [hasFailed, setHasFailed] = useState(false);
  const preview = useApiQuery(previewPipelineDeletion, { params: { id } }, { gcTime: 0 });
  const remove = useApiMutation(deletePipeline, {
    refresh: false,
    onError: () => setHasFailed(true),
    onSuccess() {
      // This pipeline's own queries could now only fail.
      client.removeQueries({ type: 'inactive', predicate: ({ queryHash }) => queryHash.includes(id) });
      void client.invalidateQueries({ predicate: ({ queryHash }) => !queryHash.includes(id) });
      toast.success(`Deleted ${name}`);
      router.push('/pipelines');
    },
  });
  return (
    <ConfirmDialog
      danger
      size="md"
      title={`Delete ${name}?`}
      confirmLabel="Delete pipeline"
      onConfirm={() => remove.mutateAsync({ params: { id }, query: { force } })}
      onClose={onClose}
    >
      <QueryState query={preview}>{(deletion) => <Consequences {...deletion} />}</QueryState>
      {hasFailed && preview.data?.replication && (
        <Checkbox
          checked={force}
          onChange={setForce}
          label="Delete it even if the source cannot be reached"
          hint="Its slot stays on the Overview, and is dropped when the source is back."
        />
      )}
    </ConfirmDialog>
  );
}

function Consequences({
  versions,
  runs,
  unfinishedRuns,
  replication,
  indexesKept,
  indexesDropped,
}: PipelineDeletion): ReactNode {
  return (
    <dl className="grid gap-x-4 gap-y-1 wrap-anywhere sm:grid-cols-[auto_1fr] sm:gap-y-3 [&_code]:font-mono [&_code]:text-xs [&_dt]:font-medium">
      <dt>In Indexloom</dt>
      <dd>
        Deletes {countOf(versions, 'version')} and {countOf(runs, 'run')}, with the schedules and rejected documents.
        {unfinishedRuns.map(({ id, mode }) => ` Stops run ${id} (${mode}).`)}
      </dd>
      <dt>In the source</dt>
      <dd>
        {replication && (
          <>
            Drops the replication slot <code>{replication.slot}</code> and the publication{' '}
            <code>{replication.publication}</code>.{' '}
          </>
        )}
        No table changes.
      </dd>
      <dt>In the engines</dt>
      <dd>
        {indexesKept.length === 0
          ? 'It has written no index.'
          : 'These indexes stay searchable, and are no longer updated:'}
        <ul>
          {indexesKept.map(({ destination, index }) => (
            <li key={`${destination}/${index}`}>
              <code>{index}</code> <span className="text-muted">in {destination}</span>
            </li>
          ))}
        </ul>
        {indexesDropped > 0 &&
          `Deletes ${countOf(indexesDropped, 'held or previous index', 'held or previous indexes')}, which no search reaches.`}
      </dd>
    </dl>
  );
}
