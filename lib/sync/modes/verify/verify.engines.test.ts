import { describe, expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { pauseRun, retryRejections } from '@/lib/store/runs/control';
import { BOOKS, booksScene, expectIndexed, FOLLOWABLE_BOOKS_SQL } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ALL_ITEMS, ID, itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { useRig } from '@/lib/sync/testing/rig';
import type { Scene } from '@/lib/sync/testing/scene';

const rig = useRig();

/** Deletes document 1, edits 2 and adds 99, behind the pipeline's back. An edit may also round long numbers. */
async function tamper({ engine: { type, call }, index }: Scene, field: string) {
  const name = index();
  if (type === 'opensearch') {
    await call('DELETE', `/${name}/_doc/1`);
    await call('POST', `/${name}/_update/2`, { doc: { [field]: 'Edited' } });
    await call('PUT', `/${name}/_doc/99?refresh=true`, { id: 99 });
  } else if (type === 'meilisearch') {
    await call('DELETE', `/indexes/${name}/documents/1`);
    await call('PUT', `/indexes/${name}/documents`, [{ id: 2, [field]: 'Edited' }, { id: 99 }]);
  } else {
    const second = await call<object>('GET', `/collections/${name}/documents/2`);
    await call('DELETE', `/collections/${name}/documents/1`);
    for (const document of [
      { ...second, [field]: 'Edited' },
      { ...second, id: '99' },
    ]) {
      await call('POST', `/collections/${name}/documents/import?action=upsert`, document);
    }
  }
}

describe.concurrent('verify and repair', () => {
  test.each(STORING_ENGINES)(
    'on %s find exactly what was deleted, edited and added, and nothing after a repair',
    async (engine) => {
      const awkward = [
        { name: 'price', kind: 'sql', sql: 'id * 1.10', type: 'decimal' },
        { name: 'ratio', kind: 'sql', sql: 'id / 7.0::float8', type: 'double' },
        { name: 'long', kind: 'constant', value: '0.12345678901234567890123', type: 'decimal' },
        { name: 'big', kind: 'constant', value: '9007199254740993', type: 'long' },
        { name: 'updated_at', type: 'timestamp' },
        { name: 'deleted_at', type: 'timestamp' },
      ] as const;
      const scene = await booksScene(rig, {
        engine,
        sql: FOLLOWABLE_BOOKS_SQL,
        indexes: [{ ...BOOKS, fields: [...BOOKS.fields, ...awkward] }],
      });
      await scene.run();
      expect(await scene.run('verify')).toMatchObject({ status: 'succeeded', targets: [{ read: 3 }] });

      await tamper(scene, 'title');
      const verify = await scene.run('verify');
      expect(verify).toMatchObject({
        status: 'drift',
        targets: [{ missing: 1, stale: 1, extra: 1, written: 0 }],
      });
      expect(await scene.drift(verify)).toMatchObject([
        { kind: 'extra', documentId: '99' },
        { kind: 'missing', documentId: '1' },
        {
          kind: 'stale',
          documentId: '2',
          differences: expect.arrayContaining([{ path: 'title', source: '"Hills"', indexed: '"Edited"' }]),
        },
      ]);

      expect(await scene.run('repair')).toMatchObject({ status: 'succeeded', targets: [{ written: 2, deleted: 1 }] });
      expect(await scene.run('verify')).toMatchObject({ status: 'succeeded' });
    },
  );

  test('remove a document whose id is no key, and leave the row that it resembles', async () => {
    const scene = await itemsScene(rig, itemsSql(7));
    await scene.run();
    for (const id of ['007', 'junk', 'k--!']) await scene.engine.call('PUT', `/${scene.index()}/_doc/${id}`, { id: 0 });
    expect(await scene.run('repair')).toMatchObject({ status: 'succeeded', targets: [{ extra: 3, deleted: 3 }] });
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('beside live sync blame nothing that is changing or pending, and repair through the pending keys', async () => {
    const scene = await itemsScene(rig, itemsSql(50));
    const live = await scene.live();
    let busy = true;
    const writes = (async () => {
      while (busy)
        await scene.query(
          "update items set name = md5(name) where id > 10; delete from items where id = 5; insert into items values (5, 'again'); select pg_sleep(0.05)",
        );
    })();
    const clean = await scene.run('verify').finally(() => (busy = false));
    await writes;
    expect(await scene.drift(clean)).toEqual([]);

    await tamper(scene, 'name');
    expect(await scene.run('repair')).toMatchObject({
      status: 'succeeded',
      targets: [{ missing: 1, stale: 1, extra: 1, written: 2, deleted: 1 }],
    });
    await expectIndexed(scene, ALL_ITEMS);

    await pauseRun(rig.store.db, live.id);
    await scene.until(live, (now) => now.status === 'paused');
    await scene.query('delete from items where id = 3');
    expect(await scene.run('verify')).toMatchObject({ status: 'succeeded' });
  });

  test('tell a rejection from drift, and a retry writes it once its row is corrected', async () => {
    const sql = `${itemsSql(3)} update items set name = '1' where id > 1;`;
    const scene = await itemsScene(rig, sql, { fields: [ID, { name: 'name', type: 'integer' }] }, { onError: 'skip' });
    expect(await scene.run()).toMatchObject({ status: 'rejections', targets: [{ read: 3, written: 2, rejected: 1 }] });
    expect(await scene.run('verify')).toMatchObject({ status: 'rejections', targets: [{ missing: 0, rejected: 1 }] });

    await scene.query("update items set name = '7' where id = 1");
    const retry = await retryRejections(rig.store.db, {
      pipelineId: scene.pipelineId,
      trigger: 'manual',
      startedBy: 'test',
    });
    expect(await scene.finished(retry)).toMatchObject({ status: 'succeeded', targets: [{ read: 1, written: 1 }] });
    expect(await scene.rejections()).toEqual([]);
    await eventually(() => scene.documents()).toMatchObject([{ id: 1, name: 7 }, {}, {}]);
  });
});
