import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { ErrorNotice } from '@/components/ui/error-notice';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { savePipeline } from '@/lib/model/api/pipelines';
import { toReport } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { useEditor } from '../state/editor-context';
import { Conflict } from './conflict';
import { DefinitionDiff, RebuildNotice } from './definition-diff';
import { useAdoptSaved } from './use-adopt-saved';

interface SaveDialogProps {
  /** A run follows the save. */
  thenRun: boolean;
  onClose(saved: boolean): void;
}

export function SaveDialog({ thenRun, onClose }: SaveDialogProps): ReactNode {
  const { pipelineId, pipeline, saved, problems } = useEditor();
  const adopt = useAdoptSaved();
  const [note, setNote] = useState('');
  const save = useApiMutation(savePipeline, {
    onSuccess(reply) {
      adopt(reply);
      toast.success(`Saved version ${reply.version}`);
      onClose(true);
    },
  });
  const conflicted = save.error !== null && toReport(save.error).code === 'version_conflict';
  const errors = problems.filter(({ severity }) => severity === 'error');
  const footer = (
    <>
      <Button onClick={() => onClose(false)}>Cancel</Button>
      <Button type="submit" variant="primary" loading={save.isPending} disabled={conflicted}>
        {thenRun ? 'Save and run' : `Save version ${saved.version + 1}`}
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
        save.mutate({ params: { id: pipelineId }, body: { definition: pipeline, baseVersion: saved.version, note } })
      }
    >
      {conflicted && <Conflict onMerged={save.reset} onDropped={() => onClose(false)} />}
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
          onChange={(event) => setNote(event.target.value)}
        />
      </FormField>
      <RebuildNotice before={saved.definition} after={pipeline} />
      <DefinitionDiff before={saved.definition} after={pipeline} />
    </Dialog>
  );
}
