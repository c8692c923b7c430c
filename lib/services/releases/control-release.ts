// A user's word on a release. Serving one takes a run, since only the holder of a lease may swap. Dropping one does not.
import { compact, intersection, maxBy } from 'es-toolkit';
import type { Reply } from '@/lib/model/api/endpoint';
import type * as api from '@/lib/model/api/releases';
import type { ReleaseChoice } from '@/lib/model/api/releases';
import { entryName } from '@/lib/model/definition/pipeline';
import { withIndexRestored } from '@/lib/model/definition/roll-back';
import { entriesNamed } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';
import { runTitle } from '@/lib/model/monitoring/run-modes';
import type { ReleaseRequest } from '@/lib/model/runs/release';
import { LOADING_MODES } from '@/lib/model/runs/run';
import {
  abandonGenerations,
  generationsOfPipeline,
  isGeneration,
  type Generation,
} from '@/lib/store/generations/generations';
import { discardHeld, recordRelease, requestServing } from '@/lib/store/generations/releases';
import type { RunSummary } from '@/lib/store/monitoring/run-summaries';
import { getPipeline, loadVersion } from '@/lib/store/pipelines/pipelines';
import {
  announceRequest,
  applyVersion,
  awaitsItsCommand,
  createRun,
  findUnfinishedRun,
  lockUnfinishedRuns,
  requestCancel,
} from '@/lib/store/runs/control';
import { dropGenerations } from '@/lib/sync/generation/drop';
import { atomically, requireRole, type Context } from '../context';
import { definitionToday, savePipeline } from '../pipelines/manage-pipelines';
import { viewRun } from '../runs/read-runs';

export interface Requested extends RunSummary {
  /** The generations that were asked to serve. */
  generationIds: number[];
}

export function promoteRelease(caller: Context, pipelineId: string, choice: ReleaseChoice): Promise<Requested> {
  return withGenerations(caller, pipelineId, choice, async (context, generations) => {
    const held = generations.filter(
      ({ state, version }) => state === 'held' && version === (choice.version ?? version),
    );
    if (held.length === 0) throw nothingTo(`No release${describeChoice(choice)} is held.`);
    await request(context, held, { by: context.actor.name });
    return { ...(await haveItDone(context, pipelineId, 'promote')), generationIds: held.map(({ id }) => id) };
  });
}

export function rollBack(caller: Context, pipelineId: string, choice: ReleaseChoice): Promise<Requested> {
  return withGenerations(caller, pipelineId, choice, async (context, generations) => {
    const { db } = context.store;
    const ways = generations.flatMap((generation) => {
      const version =
        generation.state === 'previous' ? generation.version : generation.state === 'current' && generation.tunedFrom;
      return version ? { generation, version, replacedBy: generation.replacedBy! } : [];
    });
    const last = maxBy(
      ways.filter(({ version }) => version === (choice.version ?? version)),
      ({ replacedBy }) => replacedBy,
    );
    if (!last) {
      const remedy = 'An earlier version can still be restored from the History in the editor, and released.';
      throw nothingTo(`No previous index${describeChoice(choice)} is kept.`, remedy);
    }
    // One release may have reached several indexes and destinations.
    const chosen = ways.filter(({ replacedBy }) => replacedBy === last.replacedBy);
    const targets = chosen.map(({ generation }) => generation);
    const generationIds = targets.map(({ id }) => id);
    const [live, releasing] = [
      await findUnfinishedRun(db, pipelineId, 'live'),
      await findUnfinishedRun(db, pipelineId, 'release'),
    ];
    // Asked twice, as by a double click.
    const going = releasing ?? live;
    if (going && targets.every((one) => one.request)) return { ...(await viewRun(context, going.id)), generationIds };

    // What was saved after the version that live sync follows has never been released, and must not be now.
    const newest = await getPipeline(db, pipelineId);
    const base = await definitionToday(context, pipelineId, live?.version ?? newest.version);
    let definition = base;
    for (const { generation, version } of chosen) {
      const index = { destination: generation.destination, entries: generation.plan.entries.map(entryName) };
      definition = withIndexRestored(definition, await definitionToday(context, pipelineId, version), index);
    }
    const left =
      live && live.version < newest.version ? ` It leaves out what was saved after version ${live.version}.` : '';
    const saved = await savePipeline(context, {
      id: pipelineId,
      definition,
      note: `Rolled back to version ${last.version}.${left}`,
    });
    await request(context, targets, { by: context.actor.name, restoredAs: saved.version });
    if (live) await applyVersion(db, live.id);
    // A load of the version that is being taken back would put it in place again.
    for (const mode of LOADING_MODES) {
      const loading = await findUnfinishedRun(db, pipelineId, mode);
      if (loading && !loading.options.requested) await requestCancel(db, loading.id);
    }
    return { ...(await haveItDone(context, pipelineId, 'rollback')), generationIds };
  });
}

export async function discardRelease(
  caller: Context,
  pipelineId: string,
  choice: ReleaseChoice & { kind?: 'held' | 'previous' },
): Promise<Reply<typeof api.discardRelease>['items']> {
  const { kind, discarded } = await withGenerations(caller, pipelineId, choice, async (context, generations) => {
    const { db } = context.store;
    const kind = choice.kind ?? (generations.some(({ state }) => state === 'held') ? 'held' : 'previous');
    const discarded = generations.filter(
      ({ state, version }) => state === kind && version === (choice.version ?? version),
    );
    if (discarded.length === 0)
      throw nothingTo(`There is no held release or previous index${describeChoice(choice)} to drop.`);
    const reason = `Its release was discarded by ${context.actor.name}.`;
    for (const generation of discarded) {
      const { id, version, verdict, indexName, destination } = generation;
      const isDropped =
        kind === 'held'
          ? await discardHeld(db, generation, { version: verdict!.version, reason })
          : (await abandonGenerations(db, isGeneration(id))).length > 0;
      if (!isDropped) throw hasMoved();
      const what = kind === 'held' ? 'The held release' : 'The previous index';
      await recordRelease(
        db,
        pipelineId,
        'discard',
        `${what} of ${indexName} in ${destination}, version ${version}, was dropped.`,
        context.actor.name,
      );
    }
    const live = await findUnfinishedRun(db, pipelineId, 'live');
    if (live && live.request !== 'cancel') await announceRequest(db, live.id);
    return { kind, discarded };
  });
  // A worker drops whatever the engine will not drop now.
  await dropGenerations({ store: caller.store, env: process.env }, discarded);
  return discarded.map(({ destination, indexName, version }) => ({ kind, destination, index: indexName, version }));
}

/** Gives `work` the generations of the chosen indexes, while nobody else can save the pipeline or start a run of it. */
function withGenerations<Result>(
  caller: Context,
  pipelineId: string,
  { index, destination }: ReleaseChoice,
  work: (context: Context, generations: Generation[]) => Promise<Result>,
): Promise<Result> {
  requireRole(caller, 'editor');
  return atomically(caller, async (context) => {
    await getPipeline(context.store.db, pipelineId, { lock: true });
    await lockUnfinishedRuns(context.store.db, pipelineId);
    const { definition } = await loadVersion(context.store.db, pipelineId);
    const named = index === undefined ? [] : [index, ...entriesNamed(definition, index).map(entryName)];
    const generations = (await generationsOfPipeline(context.store.db, pipelineId)).filter(
      (one) =>
        one.destination === (destination ?? one.destination) &&
        (index === undefined ||
          one.indexName === index ||
          intersection(one.plan.entries.map(entryName), named).length > 0),
    );
    if (generations.some(({ state }) => state === 'swapping')) throw hasMoved();
    return work(context, generations);
  });
}

async function request({ store }: Context, generations: Generation[], wish: ReleaseRequest): Promise<void> {
  for (const generation of generations) if (!(await requestServing(store.db, generation, wish))) throw hasMoved();
}

/** Live sync does it where that runs. */
async function haveItDone(
  context: Context,
  pipelineId: string,
  requested: 'promote' | 'rollback',
): Promise<RunSummary> {
  const {
    store: { db },
    actor,
  } = context;
  const live = await findUnfinishedRun(db, pipelineId, 'live');
  if (live && !awaitsItsCommand(live)) return viewRun(context, (await announceRequest(db, live.id)).id);
  const by =
    actor.kind === 'command' ? ({ trigger: 'command', foreground: true } as const) : ({ trigger: 'manual' } as const);
  const { run, created } = await createRun(db, {
    pipelineId,
    mode: 'release',
    options: { requested },
    startedBy: actor.name,
    ...by,
  });
  if (created || (run.options.requested === requested && run.request !== 'cancel')) return viewRun(context, run.id);
  throw new IndexloomError('conflict', `${runTitle(run)} #${run.id} is still going, so nothing was changed.`, {
    remedy: 'Wait for it to end, or cancel it.',
  });
}

function describeChoice({ index, destination, version }: ReleaseChoice): string {
  return compact([
    version && ` of version ${version}`,
    index && ` for "${index}"`,
    destination && ` in "${destination}"`,
  ]).join('');
}

function nothingTo(message: string, remedy?: string): IndexloomError {
  return new IndexloomError('conflict', message, { remedy });
}

function hasMoved(): IndexloomError {
  return new IndexloomError('conflict', 'An index is being swapped just now, so nothing was changed.', {
    remedy: 'Look again once that run has finished the swap.',
  });
}
