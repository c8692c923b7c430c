import { describe, expect, test } from 'vitest';
import { WRITES } from '@/lib/destinations/testing/fault-proxy';
import { dropRequest, holdRequest } from '@/lib/destinations/testing/faults';
import { startTcpProxy, type TcpProxy } from '@/lib/local/testing/tcp-proxy';
import { commandContext } from '@/lib/services/context';
import { forgetLeftoverSlot, listLeftoverSlots } from '@/lib/services/monitoring/leftover-slots';
import { applyVersion, cancelRun, pauseRun, resumeRun, startRun } from '@/lib/services/runs/control-runs';
import { getRun, listRunEvents } from '@/lib/services/runs/read-runs';
import { expectIndexed, PROMPT } from './testing/books';
import { eventually } from './testing/eventually';
import { ALL_ITEMS, ID, ITEMS, itemsScene, itemsSql } from './testing/items';
import { engineProxy } from './testing/proxy';
import { useRig } from './testing/rig';
import { expectSlotToCatchUp } from './testing/slot';

const rig = useRig();
const context = () => commandContext(rig.store);
const NUMBERS = "create table items (id int primary key, name text); insert into items values (1, '1'), (2, '2');";
const AS_NUMBER = { fields: [ID, { name: 'name', type: 'integer' } as const] };

describe.concurrent('live sync', () => {
  test('is degraded once a request to a frozen engine has timed out, and names the engine', async () => {
    const proxy = await engineProxy(rig);
    const scene = await itemsScene(
      rig,
      itemsSql(2),
      {},
      { engineUrl: proxy.url, destination: { ...PROMPT, requestTimeoutMs: 8000 } },
    );
    const run = await scene.live();
    const held = proxy.hold(holdRequest, WRITES, Infinity);
    proxy.seen.length = 0;
    await scene.query("update items set name = 'new' where id = 1");
    const { error } = await scene.until(run, (now) => now.status === 'degraded');
    expect(proxy.seen.filter((line) => WRITES.test(line)).length).toBeLessThan(3);
    expect(error!.message).toContain(`OpenSearch at ${proxy.url} did not answer`);
    expect((await scene.log(run)).join()).toContain('did not answer');
    expect(await scene.problems()).toMatchObject([{ name: 'delivery', status: 'failing' }]);
    await held.release();
    await scene.following(run);
  });

  test('carries on when a stop fails, and leaves a notice when it is forced', async () => {
    let link!: TcpProxy;
    const source = async (url: string) => ({ type: 'postgres' as const, url: (link = await startTcpProxy(url)).url });
    const scene = await itemsScene(rig, itemsSql(2), {}, { source });
    rig.later(link.stop);
    const run = await scene.live();
    link.set('cut');
    await expect(cancelRun(context(), run.id)).rejects.toMatchObject({ code: 'source_unavailable' });
    link.set('open');
    await scene.query('delete from items where id = 1');
    await expectIndexed(scene, ALL_ITEMS);
    expect(await scene.following(run)).toMatchObject({ request: null, finishedAt: null });

    link.set('cut');
    await cancelRun(context(), run.id, true);
    const [leftover] = await listLeftoverSlots(context());
    expect(leftover).toMatchObject({
      pipelineName: scene.name,
      sql: `select pg_drop_replication_slot('${leftover!.slot}');`,
    });
    await forgetLeftoverSlot(context(), leftover!.id);
    expect(await listLeftoverSlots(context())).toEqual([]);
  });

  test('that is paused and then stopped counts what it did not deliver, and health warns until that is written', async () => {
    const scene = await itemsScene(rig, itemsSql(30));
    const run = await scene.live();
    await pauseRun(context(), run.id);
    await scene.until(run, (now) => now.status === 'paused');
    await scene.query("update items set name = 'new' where id <= 20");
    await expectSlotToCatchUp(scene);
    await cancelRun(context(), run.id);
    expect((await scene.log(run)).join('\n')).toMatch(
      /Paused by command line[^]*20 changed documents were not delivered[^]*Stopped by/,
    );
    expect(await scene.problems()).toMatchObject([
      { message: expect.stringContaining('20 changed'), fix: { mode: 'repair' } },
    ]);
    expect(await scene.run('repair')).toMatchObject({ targets: [{ read: 30, written: 20 }] });
    expect(await scene.problems()).toEqual([]);
  });

  test('settles a repair that failed while it was paused, once it delivers again', async () => {
    const scene = await itemsScene(rig, itemsSql(2));
    const run = await scene.live();
    await pauseRun(context(), run.id);
    await scene.until(run, (now) => now.status === 'paused');
    await scene.engine.call('DELETE', `/${scene.index()}/_doc/1?refresh=true`);
    expect(await scene.run('repair')).toMatchObject({ error: { code: 'live_not_delivering' } });
    await resumeRun(context(), run.id);
    await expectIndexed(scene, ALL_ITEMS);
    await eventually(() => scene.problems()).toEqual([]);
  });

  test('is outdated by a new mapping and not by a new name, and applies no version but the one that was seen', async () => {
    const scene = await itemsScene(rig, itemsSql(1));
    const { id } = await scene.live();
    await scene.save({ name: `${scene.name} renamed` } as never);
    expect(await getRun(context(), id)).toMatchObject({ newestVersion: 2, outdated: false });
    await scene.save({ indexes: [{ ...ITEMS, fields: [ID] }] });
    expect(await getRun(context(), id)).toMatchObject({ outdated: true });
    const conflict = { code: 'version_conflict' };
    await expect(applyVersion(context(), id, { version: 2 })).rejects.toMatchObject(conflict);
    await expect(startRun(context(), scene.pipelineId, { mode: 'verify', version: 2 })).rejects.toMatchObject(conflict);
  });
});

describe.concurrent('a batch run', () => {
  test('clears a rejection whose row has gone back to what the index holds', async () => {
    const scene = await itemsScene(rig, NUMBERS, AS_NUMBER, { onError: 'skip' });
    await scene.run();
    await scene.query("update items set name = 'bad' where id = 1");
    expect(await scene.run('repair')).toMatchObject({ targets: [{ read: 2, rejected: 1 }] });
    await scene.query("update items set name = '1' where id = 1");
    expect(await scene.run('repair')).toMatchObject({ status: 'succeeded' });
    expect(await scene.rejections()).toEqual([]);
  });

  test("keeps a failure's own words for editors, and does not count the time that it lay failed", async () => {
    const scene = await itemsScene(rig, `${NUMBERS} update items set name = 'private' where id = 2;`, AS_NUMBER);
    const run = await scene.run();
    const log = async (role: 'editor' | 'viewer') =>
      JSON.stringify(
        await listRunEvents({ ...context(), actor: { kind: 'key', name: 'key', role } }, run.id, { limit: 50 }),
      );
    expect(await log('editor')).toContain('private');
    expect(await log('viewer')).not.toContain('private');

    await rig.store.pool.query(
      "update indexloom.runs set finished_at = finished_at - interval '1 hour' where id = $1",
      [run.id],
    );
    await scene.query('delete from items where id = 2');
    await resumeRun(context(), run.id);
    expect((await scene.finished(run)).idleMs).toBeGreaterThanOrEqual(3_600_000);
  });

  test('that finds the index gone ends the claim that it is loaded', async () => {
    const scene = await itemsScene(rig, itemsSql(2));
    await scene.run();
    await scene.engine.dropAll(scene.name);
    await scene.run('verify');
    expect((await scene.problems())[0]).toMatchObject({
      name: 'index',
      message: expect.stringContaining('deleted from the engine'),
    });
  });

  test('gives up soon on an engine that it has never reached', async () => {
    const proxy = await engineProxy(rig);
    const scene = await itemsScene(rig, itemsSql(1), {}, { engineUrl: proxy.url });
    const outage = proxy.inject(/./, dropRequest);
    expect(await scene.run()).toMatchObject({ status: 'failed', error: { code: 'engine_unreachable' } });
    expect(outage.hits).toBe(4);
  });

  test('counts a soft-deleted row as deleted once', async () => {
    const sql = `${itemsSql(2)} alter table items add gone boolean, add at timestamptz default '2020-01-01';`;
    const scene = await itemsScene(rig, sql, { cursor: 'at', softDelete: { column: 'gone' } });
    await scene.run('incremental');
    await scene.query('update items set gone = true, at = now() where id = 1');
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ deleted: 1 }] });
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ deleted: 0 }] });
  });

  test('goes through its phases in order, with more indexes than load at once', async () => {
    const indexes = ['a', 'b', 'c', 'd', 'e'].map((name) => ({ ...ITEMS, name }));
    const scene = await rig.scene({ sql: itemsSql(2), indexes, destination: PROMPT });
    const { phases } = await getRun(context(), (await scene.run()).id);
    expect(phases.map(({ phase }) => phase)).toEqual(['queued', 'preparing', 'loading', 'waiting', 'swapping']);
  });
});
