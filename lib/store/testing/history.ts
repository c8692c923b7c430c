import { uniqueName } from '@/lib/local/testing';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { UNFINISHED_STATUSES, type RunMode, type RunStatus } from '@/lib/model/runs/run';
import { saveConnection } from '../connections/connections';
import { savePipeline } from '../pipelines/pipelines';
import { generations } from '../schema/generations';
import { runs, runTargets, samples } from '../schema/runs';
import type { Store } from '../store';

type NewRun = Partial<typeof runs.$inferInsert> & { target?: Partial<typeof runTargets.$inferInsert> };

export const secondsAgo = (seconds: number) => new Date(Date.now() - seconds * 1000);

/** A pipeline that no worker runs. Its past is written straight into the app's database. */
export async function addPipelineWithHistory(store: Store, name = uniqueName('books')) {
  const { db } = store;
  const [source, destination] = [uniqueName('source'), uniqueName('out')];
  await saveConnection(store, { name: source, connection: { type: 'postgres', url: { env: 'UNSET_SOURCE_URL' } } });
  await saveConnection(store, { name: destination, connection: { type: 'stdout' } });
  const entry = { name: 'books', table: 'books', key: ['id'], fields: [{ name: 'id', type: 'long' as const }] };
  const definition: Pipeline = { name, source, destinations: [{ connection: destination }], indexes: [entry] };
  const { id } = await savePipeline(db, { definition, author: 'test' });
  const own = { pipelineId: id, version: 1 };
  const index = { destination, indexName: 'books' };

  async function run(mode: RunMode, status: RunStatus, { target, ...values }: NewRun = {}) {
    const at = values.createdAt ?? new Date();
    const finishedAt = UNFINISHED_STATUSES.some((other) => other === status) ? null : at;
    const [added] = await db
      .insert(runs)
      .values({ ...own, mode, status, trigger: 'manual', startedBy: 'test', startedAt: at, finishedAt, ...values })
      .returning();
    await db.insert(runTargets).values({ ...index, runId: added!.id, entry: 'books', status: 'succeeded', ...target });
    return added!;
  }

  return {
    id,
    name,
    definition,
    params: { id },
    run,
    /** A run that built the index which searches reach. */
    async load(mode: RunMode, status: RunStatus, values?: NewRun) {
      const added = await run(mode, status, values);
      const plan = { entries: [entry] } as unknown as IndexPlan;
      const built = { address: name, token: name, plan, currentAt: added.startedAt };
      await db.insert(generations).values({ ...own, ...index, ...built, runId: added.id, state: 'current' });
      return added;
    },
    async sample(runId: number, values: Partial<typeof samples.$inferInsert>) {
      await db.insert(samples).values({ pipelineId: id, runId, ...values });
    },
  };
}
