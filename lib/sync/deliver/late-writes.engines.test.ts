// The patrol is off here, so that only delivery can put a late write right.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { requestRebuild } from '@/lib/store/runs/control';
import { expectIndexed, PROMPT } from '../testing/books';
import { eventually } from '../testing/eventually';
import { ALL_ITEMS, itemsScene, itemsSql } from '../testing/items';
import { countPending, endUnsureTime } from '../testing/late-writes';
import { engineProxy } from '../testing/proxy';
import { TEST_TIMINGS, useRig } from '../testing/rig';

// A write may land for as long as a test likes.
const rig = useRig({ timings: { marginMs: 600_000 } });

async function behindProxy(destination = {}) {
  const proxy = await engineProxy(rig);
  const options = { engineUrl: proxy.url, patrolSeconds: 0, destination: { ...PROMPT, ...destination } };
  return { proxy, scene: await itemsScene(rig, itemsSql(2), {}, options) };
}

describe.concurrent('the newest change wins', () => {
  test('over a slow write, since its key is in no other batch meanwhile', async () => {
    const { proxy, scene } = await behindProxy();
    await scene.live();
    const slow = proxy.hold(holdRequest);
    await scene.query("update items set name = 'first' where id = 1");
    await slow.reached();

    await scene.query("update items set name = 'second'");
    await eventually(() => scene.documents()).toEqual([
      { id: 1, name: 'item 1' },
      { id: 2, name: 'second' },
    ]);
    await slow.release();
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('over a delete that lands after its request timed out', async () => {
    const { proxy, scene } = await behindProxy({ requestTimeoutMs: 4000 });
    await scene.live();
    const late = proxy.hold(holdRequest);

    // 1. The delete is held, times out, and is sent again. 2. The row returns and is indexed. 3. The first delete lands.
    await scene.query('delete from items where id = 2');
    await expectIndexed(scene, ALL_ITEMS);
    await scene.query("insert into items values (2, 'back')");
    await expectIndexed(scene, ALL_ITEMS);
    await eventually(() => countPending(rig, scene)).toEqual({ due: 0, repeated: 1 });
    await late.release();
    await eventually(() => scene.documents()).toEqual([{ id: 1, name: 'item 1' }]);

    await endUnsureTime(rig, scene);
    await expectIndexed(scene, ALL_ITEMS);
  });

  test.each(['live', 'incremental'])('over a write, in %s mode, that would land after a swap', async (mode) => {
    const { proxy, scene } = await behindProxy({ requestTimeoutMs: 4000 });
    const first = await (mode === 'live' ? scene.live() : scene.run());
    const late = proxy.hold(holdRequest);
    const states = async () => (await scene.generations()).map(({ state }) => state);

    // 1. A write is held, and times out. 2. A newer row is loaded beside the index. 3. The write lands.
    await scene.query("update items set name = 'stale' where id = 1");
    if (mode !== 'live') await scene.run('incremental');
    await expectIndexed(scene, ALL_ITEMS);
    await scene.query("update items set name = 'newest' where id = 1");
    await (mode === 'live' ? requestRebuild(rig.store.db, first.id) : scene.start('full'));
    await eventually(states).toEqual(['current', 'loaded']);
    await sleep(3 * TEST_TIMINGS.rebuildPollMs);
    expect(await states()).toEqual(['current', 'loaded']);
    await late.release();

    await endUnsureTime(rig, scene);
    await eventually(states).toEqual(['current']);
    await expectIndexed(scene, ALL_ITEMS);
  });
});
