import { PassThrough } from 'node:stream';
import { countBy } from 'es-toolkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { STORING_ENGINES, type StoringEngine } from '@/lib/destinations/testing/engines';
import { startFaultProxy, WRITES, type Fault } from '@/lib/destinations/testing/fault-proxy';
import {
  dropReply,
  dropRequest,
  holdReply,
  holdRequest,
  limitSize,
  refuse,
  refuseHalfTheItems,
  slowTasks,
} from '@/lib/destinations/testing/faults';
import { THINGS, thingsSql } from '@/lib/destinations/testing/things';
import { waitFor } from '@/lib/local/testing';
import { requestCancel, resumeRun } from '@/lib/store/runs/control';
import { eventually } from './testing/eventually';
import { useRig } from './testing/rig';
import type { Scene, SceneOptions } from './testing/scene';
import { expectSlotToCatchUp } from './testing/slot';

const rig = useRig({ worker: false });
const output = new PassThrough();
beforeAll(async () => void (await rig.startWorker({ output })));

const SWAPS = /^POST \/(_aliases|swap-indexes)|^PUT \/aliases\/\w+_things$/;
const FOR_EVER = new Promise(() => undefined);

async function behindProxy(engine: StoringEngine, options: Partial<SceneOptions> = {}) {
  const proxy = await startFaultProxy((await rig.engine(engine)).url);
  rig.later(() => proxy.stop());
  return {
    proxy,
    scene: await rig.scene({ engine, engineUrl: proxy.url, sql: thingsSql(20), indexes: [THINGS], ...options }),
  };
}

/** Each distinct first word of the titles, with how many documents have it. */
async function contents(scene: Scene) {
  return countBy(await scene.engine.documents(scene.index()), ({ title }) => String(title).split(' ')[0]!);
}

describe.concurrent.each(STORING_ENGINES)('%s', (engine) => {
  test('a client that searches throughout rebuilds sees only the old index or the new one, whole', async () => {
    const scene = await rig.scene({ engine, sql: thingsSql(200), indexes: [THINGS], destination: { batchSize: 50 } });
    await scene.run();
    const seen = new Set<string>();
    let rebuilding = true;
    const searching = (async () => {
      for (let last = false; !last;) {
        last = !rebuilding;
        seen.add(await contents(scene).then(JSON.stringify, String));
      }
    })();
    for (const word of ['second', 'third']) {
      await scene.query(`update things set title = '${word}'`);
      expect((await scene.run()).status).toBe('succeeded');
    }
    rebuilding = false;
    await searching;
    expect([...seen]).toEqual(['{"thing":200}', '{"second":200}', '{"third":200}']);
  });

  test('a rebuild that fails or is cancelled leaves the old index untouched, and can be resumed', async () => {
    const { scene, proxy } = await behindProxy(engine, { destination: { maxRetries: 1 } });
    await scene.run();
    await scene.query(`update things set title = 'new'`);

    const held = proxy.inject(WRITES, holdReply(FOR_EVER), 1);
    const cancelled = await scene.start();
    await waitFor(() => held.hits);
    await requestCancel(rig.store.db, cancelled.id);
    expect((await scene.finished(cancelled)).status).toBe('cancelled');
    expect(await contents(scene)).toEqual({ thing: 20 });

    const outage = proxy.inject(WRITES, refuse(503));
    const failed = await scene.run();
    expect(failed).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining(`${proxy.url} is not available (503`) },
    });
    expect(await contents(scene)).toEqual({ thing: 20 });

    outage.remove();
    await resumeRun(rig.store.db, failed.id);
    expect((await scene.finished(failed)).status).toBe('succeeded');
    expect(await contents(scene)).toEqual({ new: 20 });
    expect(await scene.engine.indexes(scene.name)).toHaveLength(1);
  });

  test('a timeout, dropped connections, 429s and a swap whose reply is lost are all survived', async () => {
    const { scene, proxy } = await behindProxy(engine);
    await scene.run();
    await scene.query(`update things set title = 'new'`);
    const pass: Fault = (_, forward) => forward();
    const faults = [holdRequest(FOR_EVER), dropReply, pass, dropRequest, refuse(429, { 'retry-after': '1' })];
    if (engine === 'opensearch') faults.push(refuseHalfTheItems, refuseHalfTheItems);
    await scene.save({
      destinations: [{ ...scene.definition.destinations[0]!, batchSize: 10, concurrency: 1, requestTimeoutMs: 2000 }],
    });
    const injected = [...faults.map((fault) => proxy.inject(WRITES, fault, 1)), proxy.inject(SWAPS, dropReply, 1)];
    const run = await scene.run();
    expect(run).toMatchObject({ status: 'succeeded', targets: [{ read: 20, written: 20, rejected: 0 }] });
    expect(injected.map(({ hits }) => hits)).toEqual(injected.map(() => 1));
    expect(await contents(scene)).toEqual({ new: 20 });
    expect(await scene.engine.indexes(scene.name)).toHaveLength(1);
  });

  test('under a 1 MB limit on requests, only the 2 MB document is rejected', async () => {
    const sql = `${thingsSql(20)} alter table things add data json;
      update things set data = to_json(repeat(' ', case id when 7 then 2000000 else 100000 end))`;
    const indexes = [{ ...THINGS, fields: [...THINGS.fields, { name: 'data', type: 'json' } as const] }];
    const destination = engine === 'meilisearch' ? { gzip: false } : {};
    const { scene, proxy } = await behindProxy(engine, { sql, indexes, destination, onError: 'skip' });
    proxy.inject(WRITES, limitSize(1_000_000));
    expect(await scene.run()).toMatchObject({
      status: 'rejections',
      targets: [{ read: 20, written: 19, rejected: 1 }],
    });
    expect(await scene.rejections()).toMatchObject([{ key: '["7"]', code: 'document_too_large' }]);
    expect(await scene.engine.count(scene.index())).toBe(19);
  });
});

describe.concurrent('particular destinations', () => {
  test('a Meilisearch task that outlasts the request timeout is sent once, and awaited', async () => {
    const { scene, proxy } = await behindProxy('meilisearch', { destination: { requestTimeoutMs: 2000 } });
    let firstPollAt: number | undefined;
    const isSlow = () => Date.now() - (firstPollAt ??= Date.now()) < 3000;
    proxy.inject(/^GET \/tasks\?uids=/, slowTasks(isSlow));
    expect((await scene.run()).status).toBe('succeeded');
    expect(isSlow()).toBe(false);
    expect(proxy.seen.filter((request) => WRITES.test(request))).toHaveLength(1);
  });

  test('without waitForTasks a run shows its documents as accepted, not confirmed, and live sync is refused', async () => {
    const { scene } = await behindProxy('meilisearch', { destination: { waitForTasks: false, dataMode: 'append' } });
    expect(await scene.run()).toMatchObject({ status: 'succeeded', targets: [{ written: 20, confirmed: false }] });
    await eventually(() => contents(scene)).toEqual({ thing: 20 });
    expect(await scene.run('live')).toMatchObject({ status: 'failed', error: { code: 'unconfirmed_live' } });
  });

  test('a refused key fails the run at once, whatever onError says, and a resumed clear does not empty the index again', async () => {
    const destination = { dataMode: 'clear', concurrency: 1, batchSize: 5000 } as const;
    const { scene, proxy } = await behindProxy('typesense', { sql: thingsSql(5001), destination, onError: 'skip' });
    proxy.inject(WRITES, (_, forward) => forward(), 1);
    const denied = proxy.inject(WRITES, refuse(401));
    const failed = await scene.run();
    expect(failed).toMatchObject({ status: 'failed', error: { code: 'engine_denied' }, targets: [{ rejected: 0 }] });
    expect(denied.hits).toBe(1);

    proxy.reset();
    await resumeRun(rig.store.db, failed.id);
    expect((await scene.finished(failed)).status).toBe('succeeded');
    expect(proxy.seen.filter((request) => !request.startsWith('GET'))).toEqual([expect.stringMatching(WRITES)]);
    expect(await scene.engine.count(scene.index())).toBe(5001);
  });

  test('live sync gathers changes for flushIntervalMs, but sends a full batch at once', async () => {
    const destination = { flushIntervalMs: 3_600_000, batchSize: 3 };
    const { scene, proxy } = await behindProxy('typesense', { destination });
    const run = await scene.live();
    proxy.reset();
    for (const id of [1, 2, 3]) {
      await scene.query(`update things set title = 'new' where id = ${id}`);
      await expectSlotToCatchUp(scene);
    }
    await eventually(() => contents(scene)).toEqual({ new: 3, thing: 17 });
    expect(proxy.seen.filter((request) => WRITES.test(request))).toHaveLength(1);
    await requestCancel(rig.store.db, run.id);
    await scene.finished(run);
  });

  test('in a fan-out, a destination that stalls and then fails does not hold up the others', async () => {
    const { scene, proxy } = await behindProxy('opensearch', { destination: { maxRetries: 0 } });
    const others = await Promise.all([rig.engine('meilisearch'), rig.engine('typesense')]);
    rig.later(() => Promise.all(others.map((other) => other.dropAll(scene.name))));
    const connections = await Promise.all([
      ...others.map((other) => scene.connect(`_${other.type}`, other.connection())),
      scene.connect('_stdout', { type: 'stdout' }),
    ]);
    await scene.save({
      destinations: [...scene.definition.destinations, ...connections.map((connection) => ({ connection }))],
    });
    let released = false;
    proxy.inject(WRITES, () => waitFor(() => released).then(() => 'drop'));

    const run = await scene.start();
    const statuses = async () => countBy(await scene.targets(run), ({ status }) => status);
    await eventually(statuses).toEqual({ running: 1, succeeded: 3 });
    for (const other of others) expect(await other.count(scene.index())).toBe(20);
    expect(String(output.read()).trimEnd().split('\n')).toHaveLength(20);
    released = true;
    expect((await scene.finished(run)).status).toBe('failed');
    expect(await statuses()).toEqual({ failed: 1, succeeded: 3 });
  });
});
