import { setTimeout as sleep } from 'node:timers/promises';
import { applyFile } from '@/lib/model/api/files';
import { getRun, startRun } from '@/lib/model/api/runs';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import { matchesSaved } from '@/lib/model/file/describe-applied';
import type { RunMode } from '@/lib/model/runs/run';
import { withApp, type App, type AppOptions } from '../app/app';
import { awaitServing } from '../await-rollout';
import { chooseEntries } from '../choose';
import type { ExitStatus } from '../exit-status';
import { onInterrupt } from '../interrupted';
import type { GivenFile } from '../lazily';
import { printProblems } from '../output/print-error';
import { printOutcome, readOutcome, statusOf } from '../output/run-outcome';
import { watchRun } from '../output/run-progress';
import { emitJson, say } from '../output/terminal';

const POLL_MS = 250;
const PATIENCE_MS = 30_000;

export interface RunFlags extends AppOptions {
  mode: RunMode;
  index?: string;
  allowShrink?: boolean;
  changeConnections?: boolean;
  json?: boolean;
}

export async function run(given: GivenFile, flags: RunFlags): Promise<ExitStatus> {
  const { file, path } = given;
  const chosen = { ...flags, index: entryToRun(file.value.pipeline, flags.index) };
  if (flags.server === undefined) return (await import('./run-here')).runHere(file, path, chosen);
  return withApp('run', flags, (app) => runOnServer(app, given, chosen));
}

/** Follows the run to its end. Live sync has none, so it is followed until it serves the file's version. */
async function runOnServer(
  app: App,
  { file, text, path }: GivenFile,
  { mode, index, allowShrink, changeConnections, json }: RunFlags,
): Promise<ExitStatus> {
  const applied = await app.call(applyFile, { body: { text, changeConnections, dryRun: mode === 'verify' } });
  printProblems(applied.warnings, path);
  if (applied.dryRun && !matchesSaved(applied)) {
    throw new IndexloomError('invalid_usage', 'Verify saves nothing, and a server can verify only what it has saved.', {
      remedy: 'Apply the file first.',
    });
  }
  const { id: pipelineId, name, version } = applied.pipeline;
  const started = await app.call(startRun, {
    params: { id: pipelineId! },
    body: { mode, index, allowShrink, version },
  });
  say('info', `Run ${started.id}: ${mode} run of "${name}", version ${started.version}`);
  if (mode === 'live') {
    // A batch run reports these in its outcome. Live sync is not waited for when the mapping does not fit.
    printProblems(applied.findings, path);
    const status = await awaitServing(app, applied, path);
    if (json) await emitJson(await readOutcome(app, started.id));
    return status;
  }
  if (started.version !== version)
    throw new IndexloomError('conflict', `Run ${started.id} of an earlier version is still going.`, {
      remedy: 'Wait for it to end, or stop it.',
    });

  const [watcher, signal] = [watchRun(app), onInterrupt()];
  watcher.start(started.id);
  try {
    for (let attendedAt = Date.now(); !signal.aborted; await sleep(POLL_MS)) {
      const { finishedAt, unattended } = await app.call(getRun, { params: started });
      if (finishedAt) break;
      if (!unattended) attendedAt = Date.now();
      if (Date.now() - attendedAt > PATIENCE_MS)
        throw new IndexloomError('no_worker', `No worker is alive, so run ${started.id} waits.`, {
          remedy: 'Start one on the server.',
        });
    }
  } finally {
    await watcher.stop();
  }
  const outcome = await readOutcome(app, started.id);
  if (outcome.finishedAt) printOutcome(outcome, file, path);
  else say('info', `Run ${started.id} goes on at the server. "indexloom stop" cancels it.`);
  if (json) await emitJson(outcome);
  return statusOf(outcome);
}

function entryToRun(pipeline: Pipeline, index: string | undefined): string | undefined {
  if (pipeline.destinations.length === 0) {
    const remedy = 'Add one under "destinations", or print the documents with "indexloom preview --all".';
    throw new IndexloomError('invalid_usage', 'The pipeline has no destination to write to.', { remedy });
  }
  const chosen = index === undefined ? undefined : chooseEntries(pipeline, index);
  if ((chosen?.variants ?? pipeline.indexes).some(({ enabled }) => enabled !== false)) return chosen?.name;
  const message = chosen ? `The index "${chosen.name}" is disabled.` : 'Every index is disabled.';
  throw new IndexloomError('invalid_usage', message, { remedy: 'Remove "enabled: false".' });
}
