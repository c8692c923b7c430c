'use client';

import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { callApi } from '@/components/api/call-api';
import { useApiMutation } from '@/components/api/hooks';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { toastError } from '@/components/ui/toast-error';
import { savePipeline, type PipelineView } from '@/lib/model/api/pipelines';
import { applyVersion, getRun } from '@/lib/model/api/runs';
import { DEFAULT_TOP, type SearchTest } from '@/lib/model/definition/search';
import { withTest } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';
import { formatCount } from '@/lib/model/format';
import { describeKey, describeTest } from '@/lib/model/runs/release';

interface SaveTestProps {
  newest: PipelineView;
  entry: string;
  liveRunId: number | undefined;
  test: SearchTest;
  total: number;
  onClose(saved: boolean): void;
}

export function SaveTestDialog({ newest, entry, liveRunId, test, total, onClose }: SaveTestProps): ReactNode {
  const isPinned = Boolean(test.includes ?? test.excludes);
  // Half of today's hits, so that the test outlives ordinary changes to the data.
  const [least, setLeast] = useState(isPinned || total === 0 ? '' : String(Math.ceil(total / 2)));
  const save = useApiMutation(savePipeline);
  const isWhole = /^\d{0,9}$/.test(least.trim());

  async function add(): Promise<void> {
    if (!isWhole) throw new IndexloomError('invalid_request', 'The least number of hits must be a whole number.');
    const definition = withTest(newest.definition, entry, { ...test, ...(least.trim() && { minHits: Number(least) }) });
    // A test must not release edits that were saved and never applied.
    const isApplied = liveRunId && !(await callApi(getRun, { params: { id: liveRunId } })).outdated;
    const { version } = await save.mutateAsync({
      params: { id: newest.id },
      body: { definition, baseVersion: newest.version, note: 'Added a search test.' },
    });
    if (isApplied) await callApi(applyVersion, { params: { id: liveRunId }, body: { version } }).catch(toastError);
    toast.success(`Saved the test in version ${version}`);
    onClose(true);
  }

  const among = `among the first ${test.top ?? DEFAULT_TOP}`;
  return (
    <ConfirmDialog
      title="Save this search as a test?"
      confirmLabel="Save the test"
      onClose={() => onClose(false)}
      onConfirm={add}
    >
      <p className="font-medium wrap-anywhere">{describeTest(test)}</p>
      {test.includes && (
        <p>
          Expected {among}: {test.includes.map(describeKey).join(', ')}
        </p>
      )}
      {test.excludes && (
        <p>
          Unwanted {among}: {test.excludes.map(describeKey).join(', ')}
        </p>
      )}
      <FormField
        label="Least hits"
        hint={`It has ${formatCount(total)} now.`}
        error={!isWhole && 'Enter a whole number.'}
      >
        <Input inputMode="numeric" value={least} onChange={(event) => setLeast(event.target.value)} />
      </FormField>
    </ConfirmDialog>
  );
}
