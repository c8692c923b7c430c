import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { toast } from 'sonner';
import { apiKey, useApiMutation } from '@/components/api/hooks';
import { ChangesSummary } from '@/components/releases/changes-report';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorNotice } from '@/components/ui/error-notice';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { getPipeline, savePipeline, type PipelineView } from '@/lib/model/api/pipelines';
import { toReport } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { useEditor } from '../state/editor-context';
import { sameWritten, writtenOf } from '../state/session';
import { Conflict } from './conflict';
import { DefinitionDiff } from './definition-diff';
import { useAdoptSaved } from './use-adopt-saved';

interface SaveDialogProps {
  /** A run follows the save. */
  thenRun: boolean;
  newest: PipelineView;
  /** Held outside, so that closing the dialog does not lose it. */
  note: string;
  onNote(note: string): void;
  /** With the version that was saved, or false. */
  onClose(version: number | false): void;
}

function isConflict(error: Error | null): boolean {
  return error !== null && toReport(error).code === 'version_conflict';
}

export function SaveDialog({ thenRun, newest, note, onNote, onClose }: SaveDialogProps): ReactNode {
  const { pipelineId, pipeline, comments, saved, problems } = useEditor();
  const adopt = useAdoptSaved();
  const client = useQueryClient();
  const save = useApiMutation(savePipeline, {
    onSuccess(reply, { body }) {
      onNote('');
      adopt(reply, body.baseVersion, body.definition);
      toast.success(`Saved version ${reply.version}`, { id: 'version' });
      onClose(reply.version);
    },
    // A refused save stays pending until the version that it lost to is here.
    onError: (error) => isConflict(error) && client.invalidateQueries({ queryKey: apiKey(getPipeline) }),
  });
  const conflicted =
    !save.isPending && (newest.version > saved.version || (isConflict(save.error) && newest.version !== saved.version));
  const [before, after] = [writtenOf(saved), { pipeline, comments }];

  // A save can arrive although its answer does not. The editor then finds the version, and the error is untrue.
  const nothingLeft = !save.isPending && !save.isSuccess && sameWritten(before, after);
  const finish = useEffectEvent(() => {
    if (save.isError) onNote('');
    toast(`Nothing is left to save: this is version ${saved.version}`, { id: 'version' });
    onClose(false);
  });
  useEffect(() => {
    if (nothingLeft) finish();
  }, [nothingLeft]);

  const errors = problems.filter(({ severity }) => severity === 'error');
  const footer = (
    <>
      <Button onClick={() => onClose(false)}>Cancel</Button>
      <Button type="submit" variant="primary" loading={save.isPending} disabled={conflicted}>
        {thenRun ? 'Save and run' : `Save version ${Math.max(saved.version, newest.version) + 1}`}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Save changes"
      description={`Compared with version ${saved.version}.`}
      size="lg"
      footer={footer}
      onClose={() => onClose(false)}
      onSubmit={() =>
        save.mutate({
          params: { id: pipelineId },
          body: { definition: pipeline, comments, baseVersion: saved.version, note },
        })
      }
    >
      {conflicted && (
        <Conflict key={newest.version} theirs={newest} onMerged={save.reset} onDropped={() => onClose(false)} />
      )}
      {save.error && !conflicted && <ErrorNotice error={save.error} />}
      {!save.error && errors[0] && (
        <Notice tone="warning" title={`${countOf(errors.length, 'error')} would stop a run`}>
          <p className="text-xs">{errors[0].message}</p>
        </Notice>
      )}
      <FormField label="Note" hint="Shown in the history.">
        <Input
          value={note}
          maxLength={1000}
          placeholder="Why this change?"
          onChange={(event) => onNote(event.target.value)}
        />
      </FormField>
      <ChangesSummary pipelineId={pipelineId} definition={pipeline} />
      <DefinitionDiff before={before} after={after} />
    </Dialog>
  );
}
