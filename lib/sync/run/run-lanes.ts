import { intersection, uniq } from 'es-toolkit';
import pLimit from 'p-limit';
import { awaitRetry } from '@/lib/destinations/with-retries';
import { PassingError, toReport, type ErrorReport } from '@/lib/model/errors';
import { DRIFT_KINDS, LOADING_MODES } from '@/lib/model/runs/run';
import { SOURCE_REPLACED } from '@/lib/sources/feed';
import { abandonGenerations, generationsOfPipeline, isGeneration } from '@/lib/store/generations/generations';
import { keepOnlyIndexes } from '@/lib/store/generations/index-owners';
import { whileHeld, type Outcome } from '@/lib/store/runs/lifecycle';
import { logFailure } from '@/lib/store/runs/log';
import { declareTargets, readTargets, takeSample, updateTargets } from '@/lib/store/runs/progress';
import { noticeRetry } from './call-engine';
import { together, type Job } from './job';
import { chosenLanes, describeLane, groupsOf, laneOf, type Lane } from './lane';
import { rethrowUnlessOwn } from './troubles';

/** Per destination, so that a pipeline of many tables stays in bounded memory, and a slow engine delays no other. */
const LOADS_AT_ONCE = 2;

export type Turns = <Result>(lane: Lane, work: () => Promise<Result>) => Promise<Result>;

export function takeTurns(lanes: Lane[]): Turns {
  const limits = new Map(uniq(lanes.map((lane) => lane.destination)).map((name) => [name, pLimit(LOADS_AT_ONCE)]));
  return (lane, work) => limits.get(lane.destination)?.(work) ?? work();
}

/** Lists the lanes on the run, and records which indexes the pipeline maps. */
export async function declareLanes(job: Job, lanes: Lane[]): Promise<void> {
  const targets = lanes.flatMap(({ destination, indexName, entries, engine, target }) =>
    entries.map((entry) => ({ destination, entry, indexName, confirmed: engine.confirms(target.destination) })),
  );
  await whileHeld(job.db, job.run, async (tx) => {
    await declareTargets(tx, job.run.id, targets);
    if (job.run.mode === 'verify') return;
    await keepOnlyIndexes(tx, job.run.pipelineId, job.lanes);
    for (const generation of await generationsOfPipeline(tx, job.run.pipelineId)) {
      if (!laneOf(job.lanes, generation)) await abandonGenerations(tx, isGeneration(generation.id));
    }
  });
}

/** Does a batch run's work for each lane that has not yet succeeded, and sums up. */
export async function runLanes(job: Job, work: (job: Job, lane: Lane) => Promise<void>): Promise<Outcome> {
  const lanes = chosenLanes(job);
  await declareLanes(job, lanes);
  const succeeded = (await readTargets(job.db, job.run.id)).filter((target) => target.status === 'succeeded');
  const open = lanes.filter(
    (lane) => !succeeded.some((done) => done.destination === lane.destination && done.indexName === lane.indexName),
  );
  const compares = job.run.mode === 'verify' || (job.run.mode === 'repair' && !job.run.options.rejectedOnly);
  // Lanes that wait for their turn count too, so that the run's phase is never ahead of them.
  for (const lane of open) await job.enter(lane, compares ? 'comparing' : 'preparing');
  const inTurn = takeTurns(open);
  const failures: ErrorReport[] = [];

  /** One after another, so that a document is written after the one that it refers to. */
  async function runGroup(inner: Job, group: Lane[]): Promise<void> {
    let failure: { error: unknown } | undefined;
    for (const lane of intersection(group, open)) {
      await runLane(inner, lane, async () => {
        if (failure && job.run.mode !== 'verify') throw failure.error;
        await outlastingSource(inner, lane, () => work(inner, lane)).catch((error: unknown) => {
          failure = { error };
          throw error;
        });
      });
    }
    for (const lane of group) await job.enter(lane, undefined);
  }

  async function runLane(inner: Job, lane: Lane, attempt: () => Promise<void>): Promise<void> {
    inner.brake.stopping.throwIfAborted();
    try {
      await attempt();
      await updateTargets(job.db, lane, { status: 'succeeded' });
    } catch (error) {
      rethrowUnlessOwn(inner, error);
      failures.push(toReport(error));
      await updateTargets(job.db, lane, { status: 'failed', error: toReport(error) });
      await logFailure(job.db, job.run.id, 'error', error, describeLane(lane));
    }
  }

  const sample = (): Promise<void> => takeSample(job.db, job.run).catch(() => undefined);
  const sampler = setInterval(() => void sample(), job.timings.sampleMs);
  try {
    await sample();
    await together(
      job,
      groupsOf(open).map((group) => (inner) => inTurn(group[0]!, () => runGroup(inner, group))),
    );
  } finally {
    clearInterval(sampler);
    await sample();
  }

  if (failures[0]) return { status: 'failed', error: failures[0] };
  const targets = await readTargets(job.db, job.run.id);
  if (job.run.mode === 'verify' && targets.some((target) => DRIFT_KINDS.some((kind) => target[kind] > 0)))
    return { status: 'drift' };
  if (LOADING_MODES.includes(job.run.mode) && !job.run.options.requested && (await isKeptWaiting(job, lanes)))
    return { status: 'held' };
  return { status: targets.some((target) => target.rejected > 0) ? 'rejections' : 'succeeded' };
}

async function isKeptWaiting({ db, run }: Job, lanes: Lane[]): Promise<boolean> {
  const generations = await generationsOfPipeline(db, run.pipelineId);
  return generations.some(
    (one) => laneOf(lanes, one) && (one.state === 'held' || one.declined?.version === run.version),
  );
}

/** A lane's work goes on from its checkpoints, so a source that restarts is outlasted by calling it again. */
async function outlastingSource(job: Job, lane: Lane, work: () => Promise<void>): Promise<void> {
  const options = {
    maxRetries: lane.settings.maxRetries,
    signal: job.brake.stopping,
    onRetry: noticeRetry.bind(null, job, lane),
  };
  for (let retry = 1; ; retry += 1) {
    try {
      return await work();
    } catch (error) {
      // Calls to the engine have had their retries.
      if (!(error instanceof PassingError && error.code.startsWith('source_') && error.code !== SOURCE_REPLACED))
        throw error;
      await awaitRetry(error, retry, options);
    }
  }
}
