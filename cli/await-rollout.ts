import { setTimeout as sleep } from 'node:timers/promises';
import type { Applied } from '@/lib/model/api/files';
import { getRollout, type Rollout } from '@/lib/model/api/releases';
import { getRun } from '@/lib/model/api/runs';
import type { ErrorReport } from '@/lib/model/errors';
import { hasErrors } from '@/lib/model/problem';
import type { App } from './app/app';
import { EXIT, type ExitStatus } from './exit-status';
import { onInterrupt } from './interrupted';
import { printReport } from './output/print-error';
import { following } from './output/run-progress';
import { say } from './output/terminal';

const POLL_MS = 250;
/** How long a run may be degraded, paused or without a worker before it is given up on. */
const PATIENCE_MS = 30_000;

/** Asks until `isDone`, or until the run that must bring that about cannot. Then it also gives the reason. */
export async function awaitRollout(
  app: App,
  run: { id: number; pipelineId: string },
  isDone: (rollout: Rollout) => boolean,
): Promise<{ rollout: Rollout; obstacle?: ErrorReport }> {
  const signal = onInterrupt();
  for (let wellAt = Date.now(); ; await sleep(POLL_MS)) {
    const { finishedAt, unattended, error, status, targets } = await app.call(getRun, { params: run });
    const rollout = await app.call(getRollout, { params: { id: run.pipelineId } });
    if (isDone(rollout)) return { rollout };
    const fault = targets.find((target) => target.error)?.error ?? error;
    if (!fault && !unattended && status !== 'paused') wellAt = Date.now();
    if (!finishedAt && !signal.aborted && Date.now() - wellAt < PATIENCE_MS) continue;
    const message = unattended ? 'No worker is alive.' : `Run ${run.id} is ${status}.`;
    return {
      rollout,
      obstacle: fault ?? {
        code: 'not_serving',
        message,
        remedy: finishedAt ? undefined : 'It will go on as soon as it can.',
      },
    };
  }
}

/** Waits until live sync serves what was applied, holds it or fails. */
export async function awaitServing(app: App, { pipeline, findings }: Applied, path: string): Promise<ExitStatus> {
  if (hasErrors(findings)) return EXIT.failure;
  const pipelineId = pipeline.id!;
  const first = await app.call(getRollout, { params: { id: pipelineId } });
  const { rollout, obstacle } = first.liveRunId
    ? await following(app, first.liveRunId, () =>
        awaitRollout(app, { id: first.liveRunId!, pipelineId }, ({ state }) => state !== 'pending'),
      )
    : { rollout: first };

  if (rollout.version !== pipeline.version) say('error', `Version ${rollout.version} has been applied meanwhile.`);
  else if (obstacle) printReport(obstacle, path);
  else if (rollout.state === 'pending')
    say(
      'error',
      `Live sync is not running, so nothing releases version ${pipeline.version}.`,
      'Use "indexloom run" with --mode release, or start live sync.',
    );
  else if (rollout.state === 'serving') {
    say('ok', `"${pipeline.name}" serves version ${pipeline.version}.`);
    return EXIT.success;
  } else {
    for (const reason of rollout.reasons) say('warning', reason);
    say('warning', `Version ${pipeline.version} is held back, so searches are answered as before.`);
    return EXIT.held;
  }
  return EXIT.failure;
}
