import { sql } from 'drizzle-orm';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { toKey } from '@/lib/model/documents/document';
import { itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { useRig } from '@/lib/sync/testing/rig';
import { generationsOfRun, isGeneration } from './generations';
import { addPending, readBacklog, readPending, removeDelivered } from './pending-keys';

const rig = useRig();

test('removing a delivered batch never reads the backlog once for each key, and keeps a key that changed meanwhile', async () => {
  const { db } = rig.store;
  const run = await (await itemsScene(rig, itemsSql(1))).run();
  const { id } = (await generationsOfRun(db, run.id))[0]!;
  const add = (ids: number[]) =>
    addPending(
      db,
      isGeneration(id),
      'items',
      ids.map((each) => toKey([String(each)])),
    );

  // 1. The planner learns that the table is almost empty. 2. A burst arrives. 3. One key changes during its delivery.
  await db.execute(sql`alter table indexloom.pending_keys set (autovacuum_enabled = false)`);
  await add([0]);
  await db.execute(sql`analyze indexloom.pending_keys`);
  await add(range(2000));
  const { keys } = await readPending(db, id, { limit: 100 });
  await add([0]);

  const pagesRead = await db.transaction(async (tx) => {
    const counter = sql`select pg_stat_get_xact_blocks_fetched('indexloom.pending_keys'::regclass) as n`;
    const read = async () => Number((await tx.execute(counter)).rows[0]!.n);
    const before = await read();
    await removeDelivered(tx, id, keys, false);
    return (await read()) - before;
  });
  expect(pagesRead).toBeLessThan(10 * keys.length);
  expect((await readBacklog(db, isGeneration(id))).backlog).toBe(2000 - 99);
  expect((await readPending(db, id, { limit: 1 })).keys).toMatchObject([{ key: toKey(['0']) }]);
});
