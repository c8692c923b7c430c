import { eq } from 'drizzle-orm';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { uniqueName } from '@/lib/local/testing/test-database';
import { releaseStream } from '@/lib/sources/open-source';
import { endLive } from '@/lib/sync/modes/live/end-live';
import { saveConnection } from '../connections/connections';
import { savePipeline } from '../pipelines/pipelines';
import { createRun, getRun } from '../runs/control';
import {
  claimRun,
  finishRun,
  held,
  moveRun,
  releaseRuns,
  reportStatus,
  RUN_TRANSITIONS,
  whileHeld,
} from '../runs/lifecycle';
import { enterPhase } from '../runs/log';
import { addCounts, declareTargets, readTargets, updateTargets } from '../runs/progress';
import { endSilentSessions, reapWorkers, registerWorker, retireWorker } from '../runs/workers';
import { generations } from '../schema/generations';
import { runs } from '../schema/runs';
import { isStoreOutage, openStore } from '../store';
import { createTestStore } from '../testing/create-test-store';
import {
  amendGeneration,
  beginGeneration,
  forgetGeneration,
  generationsOfIndex,
  isGeneration,
  transition,
} from './generations';
import { isUnsure, markForPass, readPatrolState, recordPass } from './marks';
import { addPending } from './pending-keys';
import { findStream, recordStream } from './streams';

let store;
beforeAll(async () => void (store = await createTestStore()));
afterAll(() => store.drop());

/** A run that one worker claimed, and that another has since taken over. */
async function takenOver(mode = 'full') {
  const { db } = store;
  const name = uniqueName();
  await saveConnection(store, { name, connection: { type: 'postgres', url: 'postgres://db.example.com/shop' } });
  const definition = { name, source: name, destinations: [], indexes: [{ table: 'items', allColumns: true }] };
  const { id: pipelineId } = await savePipeline(db, { definition, author: 'test' });
  const { run } = await createRun(db, { pipelineId, mode, trigger: 'manual', startedBy: 'test' });
  const stale = await claimRun(db, run.id, { id: name, foreground: false });
  await releaseRuns(db, [name], 'It went silent.');
  const lease = await claimRun(db, run.id, { id: `${name} again`, foreground: false });
  const index = { pipelineId, address: 'engine', indexName: 'items' };
  const values = { ...index, runId: run.id, version: 1, destination: 'search', token: 't', plan: { entries: [] } };
  const states = async () => (await generationsOfIndex(db, index)).map(({ state }) => state);
  return { db, stale, lease, values, states, begin: (by = lease) => beginGeneration(db, by, values, []) };
}

test('a generation moves only under the lease, and only from the state that the caller saw', async () => {
  const { db, stale, lease, begin, states } = await takenOver();
  const { id } = await begin();
  for (const write of [
    () => begin(stale),
    () => transition(db, stale, id, 'preparing', 'loading'),
    () => amendGeneration(db, stale, id, { loss: 'logged' }),
    () => forgetGeneration(db, stale, id),
  ])
    await expect(write()).rejects.toMatchObject({ kind: 'lost' });
  await expect(transition(db, lease, id, 'loading', 'loaded')).rejects.toMatchObject({ kind: 'restart' });
  expect(await states()).toEqual(['preparing']);
  await transition(db, lease, id, 'preparing', 'loading');
  expect(await states()).toEqual(['loading']);
});

test('a worker that has lost a live run cannot end it', async () => {
  const { db, stale, lease, begin, states } = await takenOver('live');
  await begin();
  const end = (by) => endLive({ store, env: {} }, by.pipelineId, by.id, { status: 'failed', lease: by });
  await end(stale);
  expect([(await getRun(db, lease.id)).status, await states()]).toEqual(['running', ['preparing']]);
  await end(lease);
  expect([(await getRun(db, lease.id)).status, await states()]).toEqual(['failed', []]);
});

test("nor can it forget the slot, which may by then be its successor's", async () => {
  const { db, stale, lease } = await takenOver('live');
  const { pipelineId } = lease;
  const stream = await whileHeld(db, lease, (tx) =>
    recordStream(tx, { pipelineId, slot: uniqueName(), publication: uniqueName(), sourceId: 'deleted' }),
  );
  await expect(releaseStream({ store, env: {} }, stream, { lease: stale })).rejects.toMatchObject({ kind: 'lost' });
  expect(await findStream(db, pipelineId)).toEqual(stream);
  await releaseStream({ store, env: {} }, stream, { lease });
  expect(await findStream(db, pipelineId)).toBeUndefined();
});

test('a worker that freezes inside a transaction does not keep its run from being taken over', async () => {
  const { db, lease } = await takenOver();
  const frozen = openStore({ url: store.url, secret: store.secret, role: 'frozen', silenceMs: 300 });
  const late = whileHeld(frozen.db, lease, async (tx) => {
    // This waits for the lock that the transaction holds.
    await releaseRuns(db, [lease.workerId], 'It went silent.');
    await tx.update(runs).set({ phase: 'swapping' }).where(eq(runs.id, lease.id));
  });
  await expect(late.finally(() => frozen.pool.end())).rejects.toSatisfy(isStoreOutage);
  expect(await getRun(db, lease.id)).toMatchObject({ status: 'queued', phase: 'queued' });
}, 30_000);

test('nor does one that freezes halfway through a statement, though a session of someone else is left alone', async () => {
  const { db, lease } = await takenOver();
  const sessions = ['indexloom worker', 'psql'].map(
    (name) => new pg.Client({ connectionString: store.url, application_name: name }),
  );
  for (const session of sessions) {
    await session.on('error', () => undefined).connect();
    await session.query(`begin; select from indexloom.runs where id = ${lease.id} for share`);
  }
  sessions[0].connection.parse({ text: 'select 1' });
  const released = releaseRuns(db, [lease.workerId], 'It went silent.');
  const open = async () => {
    await endSilentSessions(db, 0);
    const { rows } = await store.pool.query(`select application_name as name from pg_stat_activity
      where datname = current_database() and application_name in ('indexloom worker', 'psql')`);
    return rows;
  };
  await expect.poll(open).toEqual([{ name: 'psql' }]);
  await sessions[1].end();
  expect(await released).toMatchObject([{ status: 'queued' }]);
});

test('a session that still sends statements is left alone, however old its transaction', async () => {
  const { db, lease } = await takenOver();
  const session = new pg.Client({ connectionString: store.url, application_name: 'indexloom worker' });
  await session.on('error', () => undefined).connect();
  await session.query(`begin; select from indexloom.runs where id = ${lease.id} for share`);
  const released = releaseRuns(db, [lease.workerId], 'It went silent.');
  const waiting = `select from pg_stat_activity where ${session.processID} = any(pg_blocking_pids(pid))`;
  await expect.poll(async () => (await store.pool.query(waiting)).rowCount).toBe(1);
  // The clock stands still in a transaction: the session began before it, and speaks after it.
  await db.transaction(async (tx) => {
    await session.query('select');
    await endSilentSessions(tx, 0);
  });
  await expect(session.query('commit').finally(() => session.end())).resolves.toMatchObject({ command: 'COMMIT' });
  expect(await released).toMatchObject([{ status: 'queued' }]);
});

test("a dead worker's writes are expected by whichever run comes next; those of one that shut down are not", async () => {
  for (const dies of [true, false]) {
    const { db, lease, begin } = await takenOver('incremental');
    const [busy, idle] = [await begin(), await begin()];
    await addPending(db, isGeneration(busy.id), 'items', ['["1"]']);
    await registerWorker(db, { id: lease.workerId, host: 'test', pid: 1, foreground: false, memoryBytes: 0 });
    await (dies ? reapWorkers(db, { leaseMs: 0, marginMs: 0 }) : retireWorker(db, lease.workerId));
    expect([await isUnsure(db, busy.id), await isUnsure(db, idle.id)]).toEqual([dies, false]);
  }
});

test('a pass clears only the marks that were there when it began', async () => {
  const { db, lease, begin } = await takenOver();
  const { id } = await begin();
  await markForPass(db, isGeneration(id), 'A table was truncated.');
  const began = await readPatrolState(db, id);
  await markForPass(db, isGeneration(id), 'The slot was lost.');
  await recordPass(db, lease, began);
  expect(await readPatrolState(db, id)).toMatchObject({ passReason: 'A table was truncated.' });
  await recordPass(db, lease, await readPatrolState(db, id));
  expect(await readPatrolState(db, id)).toMatchObject({ passReason: null });
});

test('an index has one current generation, which the database itself enforces', async () => {
  const { db, lease, begin, values, states } = await takenOver();
  for (let loads = 0; loads < 2; loads += 1) {
    const { id } = await begin();
    await transition(db, lease, id, 'preparing', 'loading');
    await transition(db, lease, id, 'loading', 'loaded');
    await transition(db, lease, id, 'loaded', 'current');
  }
  expect(await states()).toEqual(['current']);
  await expect(db.insert(generations).values({ ...values, state: 'current' })).rejects.toMatchObject({
    cause: { constraint: 'generations_one_current' },
  });
});

test('a worker that has lost a run changes neither its status, its phase nor its targets', async () => {
  const { db, stale, lease } = await takenOver();
  await declareTargets(db, lease.id, [{ destination: 'search', entry: 'items', indexName: 'items', confirmed: true }]);
  const scope = ({ id, attempt }) => ({ runId: id, attempt, destination: 'search', entries: ['items'] });
  await addCounts(db, scope(lease), { written: 3 });

  await addCounts(db, scope(stale), { written: 100 });
  await updateTargets(db, scope(stale), { status: 'succeeded' });
  await enterPhase(db, held(stale), 'swapping');
  await reportStatus(db, stale, { status: 'degraded' });
  expect(await finishRun(db, held(stale), { status: 'succeeded' })).toBe(false);
  expect(await getRun(db, lease.id)).toMatchObject({ status: 'running', phase: 'queued' });
  expect(await readTargets(db, lease.id)).toMatchObject([{ status: 'running', written: 3 }]);
});

test('a run that has succeeded accepts no event', async () => {
  const { db, lease } = await takenOver();
  await finishRun(db, held(lease), { status: 'succeeded' });
  for (const [event, { to }] of Object.entries(RUN_TRANSITIONS))
    expect(await moveRun(db, event, eq(runs.id, lease.id), { status: to[0] })).toEqual([]);
});
