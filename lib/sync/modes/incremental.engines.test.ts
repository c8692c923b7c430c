import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { uniqueName } from '@/lib/local/testing/test-database';
import { BOOKS, BOOKS_SQL, booksScene, expectIndexed } from '../testing/books';
import { eventually } from '../testing/eventually';
import { ALL_ITEMS, ID, ITEMS, itemsScene, itemsSql } from '../testing/items';
import { useRig } from '../testing/rig';

const rig = useRig();

const TIMED = `create table items (id int primary key, name text, at timestamptz not null);
  insert into items select i, 'old', timestamptz '2020-01-01' + i * interval '1 hour' from generate_series(1, 10) i;`;

describe.concurrent('an incremental run', () => {
  test('loads in full first, then follows the cursors of the root and of a relation, and finds deleted rows', async () => {
    const fields = BOOKS.fields.map((field) =>
      field.name === 'chapters' ? { ...field, cursor: 'updated_at' } : field,
    );
    const scene = await booksScene(rig, { sql: BOOKS_SQL, indexes: [{ ...BOOKS, cursor: 'updated_at', fields }] });
    await scene.query(
      "insert into books (id, title, updated_at) values (4, 'Newest', '2021-01-01'); insert into chapters values (4, 4, 'Only', '2021-01-01')",
    );
    expect(await scene.run('incremental')).toMatchObject({ status: 'succeeded', targets: [{ written: 4 }] });

    await scene.query(`update chapters set title = 'Sources', updated_at = now() where id = 1;
      update books set deleted_at = now(), updated_at = now() where id = 2;
      update books set title = 'Hidden', updated_at = now() where id = 4`);
    expect(await scene.run('incremental')).toMatchObject({
      status: 'succeeded',
      targets: [{ written: 1, deleted: 2 }],
    });
    await expectIndexed(scene);

    await scene.query('delete from books where id = 3');
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 0, deleted: 1 }] });
    await expectIndexed(scene);
  });

  test('misses none of many rows that share a value, nor a commit that is late but within the look-back', async () => {
    const scene = await itemsScene(rig, TIMED, { cursor: 'at', lookBack: 300 });
    const late = new pg.Client(scene.database.url);
    await late.connect();
    await late.query("begin; update items set name = 'late', at = '2021-01-01 11:56Z' where id = 1");
    await scene.query("insert into items select i, 'early', '2021-01-01 12:00Z' from generate_series(11, 3000) i");
    await scene.run('incremental');

    await late.query('commit').finally(() => late.end());
    await scene.query("insert into items select i, 'tied', '2021-01-01 12:00Z' from generate_series(3001, 6000) i");
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ read: 5991, written: 3001, skipped: 2990 }] });
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('is not blinded by a time in the future, and loads in full after the mapping changes', async () => {
    const scene = await itemsScene(rig, `${TIMED} update items set at = '2999-01-01' where id = 1;`, { cursor: 'at' });
    await scene.run('full');
    await scene.query("update items set name = 'new', at = now() where id = 2");
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ read: 2, written: 1, skipped: 1 }] });
    await expectIndexed(scene, ALL_ITEMS);

    await scene.save({ indexes: [{ ...ITEMS, cursor: 'at', fields: [ID] }] });
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 10 }] });
  });

  test('follows a number', async () => {
    const scene = await itemsScene(rig, itemsSql(5), { cursor: 'id', lookBack: 1 });
    await scene.run('incremental');
    await scene.query("insert into items values (6, 'new')");
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ read: 3, written: 1, skipped: 2 }] });
  });

  test('with a cursor makes a whole comparison every patrolSeconds, and until then does not claim to be fresh', async () => {
    const scene = await booksScene(rig, { sql: BOOKS_SQL, indexes: [{ ...BOOKS, cursor: 'updated_at' }] });
    await scene.query("update books set updated_at = '2021-01-01' where id = 3");
    await scene.run('incremental');
    await scene.query('delete from chapters where id = 2');
    const blind = await scene.run('incremental');
    expect(blind.targets).toMatchObject([{ written: 0 }]);
    expect((await scene.status()).freshAt < blind.startedAt).toBe(true);

    await scene.save({ patrolSeconds: 1 });
    await eventually(async () => (await scene.run('incremental')).targets).toMatchObject([
      { read: 3, written: 1, skipped: 2 },
    ]);
    await expectIndexed(scene);
    expect((await scene.status()).freshAt > blind.startedAt).toBe(true);
  });

  test.each(STORING_ENGINES)(
    'with no cursor and only SELECT misses nothing, and sends nothing twice, on %s',
    async (engine) => {
      const role = uniqueName('reader');
      const source = (url) => ({
        type: 'postgres',
        url: Object.assign(new URL(url), { username: role, password: 'reads' }).href,
      });
      const sql = `${BOOKS_SQL} create role ${role} login password 'reads'; grant select on all tables in schema public to ${role};`;
      const scene = await booksScene(rig, { sql, source, engine, destination: {} });
      const expectRight = async () => expect((await scene.run('verify')).status).toBe('succeeded');
      await scene.run('incremental');
      expect(await scene.run('incremental')).toMatchObject({
        targets: [{ read: 3, skipped: 3, written: 0, bytes: 0 }],
      });

      await scene.query(`update chapters set book_id = 2 where id = 2; delete from books where id = 3;
      insert into books (id, title) values (4, 'Late'); update books set views = 7`);
      expect(await scene.run('incremental')).toMatchObject({
        status: 'succeeded',
        targets: [{ read: 3, written: 3, deleted: 1 }],
      });
      await expectRight();
      expect((await scene.generations()).map(({ version }) => version)).toEqual([1]);
    },
  );

  test('notices that the engine has lost documents, and writes only those', async () => {
    const scene = await itemsScene(rig, itemsSql(5));
    await scene.run('incremental');
    await scene.engine.call('DELETE', `/${scene.index()}/_doc/2?refresh=true`);
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ read: 5, written: 1, skipped: 4 }] });
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('tries a rejected document again only when it has changed, and forgets it with its row', async () => {
    const sql = `${itemsSql(3)} update items set name = '1'; update items set name = 'many' where id > 1;`;
    const scene = await itemsScene(rig, sql, { fields: [ID, { name: 'name', type: 'integer' }] }, { onError: 'skip' });
    await scene.run('incremental');
    await scene.run('incremental');
    expect(await scene.run('incremental')).toMatchObject({ status: 'succeeded', targets: [{ rejected: 0 }] });
    await scene.query("update items set name = '2' where id = 2; delete from items where id = 3");
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 1 }] });
    expect(await scene.rejections()).toEqual([]);
  });
});
