import pg from 'pg';
import { describe, expect, test } from 'vitest';
import { BOOKS, BOOKS_SQL, booksScene, expectIndexed } from '../testing/books';
import { ALL_ITEMS, ID, ITEMS, itemsScene, itemsSql } from '../testing/items';
import { useRig } from '../testing/rig';

const rig = useRig();

const TIMED = `create table items (id int primary key, name text, at timestamptz not null);
  insert into items select i, 'old', timestamptz '2020-01-01' + i * interval '1 hour' from generate_series(1, 10) i;`;

describe.concurrent('an incremental run', () => {
  test('loads in full first, then follows the cursors of the root and of a relation; a repair covers hard deletes', async () => {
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
    await scene.run('incremental');
    expect(await scene.documents()).toHaveLength(2);
    await scene.run('repair');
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
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 5991 }] });
    await expectIndexed(scene, ALL_ITEMS);
  });

  test('is not blinded by a time in the future, and loads in full after the mapping changes', async () => {
    const scene = await itemsScene(rig, `${TIMED} update items set at = '2999-01-01' where id = 1;`, { cursor: 'at' });
    await scene.run('full');
    await scene.query("update items set name = 'new', at = now() where id = 2");
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 2 }] });
    await expectIndexed(scene, ALL_ITEMS);

    await scene.save({ indexes: [{ ...ITEMS, cursor: 'at', fields: [ID] }] });
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 10 }] });
  });

  test('follows a number, and says what it needs when there is no cursor', async () => {
    const scene = await itemsScene(rig, itemsSql(5), { cursor: 'id', lookBack: 1 });
    await scene.run('incremental');
    await scene.query("insert into items values (6, 'new')");
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 3 }] });
    await scene.save({ indexes: [ITEMS] });
    expect(await scene.run('incremental')).toMatchObject({
      status: 'failed',
      error: { message: 'items has no cursor.' },
    });
  });
});
