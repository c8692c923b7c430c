'use client';
import { Ban, CircleStop, Pause, Play, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { QueryError } from '@/components/ui/query-state';
import { toastError } from '@/components/ui/toast-error';
import { previewPipelineDeletion } from '@/lib/model/api/pipelines';
import { cancelRun, pauseRun, type RunDetail } from '@/lib/model/api/runs';
import { countOf } from '@/lib/model/format';
import { PreflightDialog } from './preflight-dialog';
import { useResumeRun, useStartRun } from './use-start-run';

export function RunActions({ run }: { run: RunDetail }): ReactNode {
  if (run.finishedAt) return <FinishedActions run={run} />;
  return run.mode === 'live' ? <LiveActions run={run} /> : <CancelButton run={run} />;
}

function FinishedActions({ run }: { run: RunDetail }): ReactNode {
  const { id, pipelineId, mode, options } = run;
  const [start, resume] = [useStartRun(), useResumeRun()];
  const [checking, setChecking] = useState(false);
  const again = (): void =>
    mode === 'live' ? setChecking(true) : start.mutate({ pipelineId, mode, index: options.index });
  return (
    <>
      {!options.rejectedOnly && !options.requested && (
        <Button loading={start.isPending} onClick={again}>
          <RotateCw /> Run again
        </Button>
      )}
      {run.resumable && (
        <Button
          variant="primary"
          title="Goes on from its checkpoints"
          loading={resume.isPending}
          onClick={() => resume.mutate({ id })}
        >
          <Play /> Resume
        </Button>
      )}
      {checking && <PreflightDialog pipelineId={pipelineId} mode="live" onClose={() => setChecking(false)} />}
    </>
  );
}

function CancelButton({ run }: { run: RunDetail }): ReactNode {
  const cancel = useApiMutation(cancelRun, { onError: toastError });
  return (
    <Button
      loading={cancel.isPending || run.request === 'cancel'}
      onClick={() => cancel.mutate({ params: { id: run.id } })}
    >
      <Ban /> Cancel run
    </Button>
  );
}

function LiveActions({ run: { id, pipelineId, request, live } }: { run: RunDetail }): ReactNode {
  const pause = useApiMutation(pauseRun, { onError: toastError });
  const resume = useResumeRun();
  const [stopping, setStopping] = useState(false);
  return (
    <>
      {request === 'pause' ? (
        <Button variant="primary" loading={resume.isPending} onClick={() => resume.mutate({ id })}>
          <Play /> Resume
        </Button>
      ) : (
        <Button
          disabled={request === 'cancel'}
          loading={pause.isPending}
          onClick={() => pause.mutate({ params: { id } })}
        >
          <Pause /> Pause
        </Button>
      )}
      <Button onClick={() => setStopping(true)}>
        <CircleStop /> Stop
      </Button>
      {stopping && (
        <StopDialog id={id} pipelineId={pipelineId} backlog={live?.backlog ?? 0} onClose={() => setStopping(false)} />
      )}
    </>
  );
}

interface StopDialogProps {
  id: number;
  pipelineId: string;
  backlog: number;
  onClose(): void;
}

function StopDialog({ id, pipelineId, backlog, onClose }: StopDialogProps): ReactNode {
  const [force, setForce] = useState(false);
  const stop = useApiMutation(cancelRun);
  const preview = useApiQuery(previewPipelineDeletion, { params: { id: pipelineId } });
  const names = preview.data?.replication;
  return (
    <ConfirmDialog
      title="Stop live sync?"
      confirmLabel="Stop live sync"
      size="md"
      danger
      onClose={onClose}
      onConfirm={() => stop.mutateAsync({ params: { id }, query: { force } })}
    >
      <ul className="list-disc space-y-1 pl-4 wrap-anywhere [&_code]:font-mono [&_code]:text-xs">
        <li>
          In the source, the replication slot <code>{names?.slot}</code> and the publication{' '}
          <code>{names?.publication}</code> are dropped.
        </li>
        {backlog > 0 && (
          <li>
            {countOf(backlog, 'changed document has', 'changed documents have')} not been delivered, and will be out of
            date until live sync starts again, or another run writes to the index.
          </li>
        )}
        <li>In the engine, the indexes stay as they are, and stop following the source.</li>
      </ul>
      <p className="text-muted">
        Starting again compares the source with what was written, and sends only what differs. To hold delivery for a
        while, pause instead.
      </p>
      <QueryError query={preview} />
      {stop.isError && <p>Live sync has not been stopped, and carries on.</p>}
      {(stop.isError || force) && (
        <Checkbox
          checked={force}
          onChange={setForce}
          label="Stop even if the source cannot be reached"
          hint="Its slot stays on the Overview, and is dropped when the source is back."
        />
      )}
    </ConfirmDialog>
  );
}
