import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { stopLive } from '@/lib/services/live/stop-live';
import { evaluate } from '@/lib/sources/postgres/testing/evaluate';
import { librarySql, randomChangeSql, readLibrary, TABLES } from '@/lib/sources/postgres/testing/library';
import { createRandom } from '@/lib/sources/postgres/testing/random';
import { EVERY_SHAPE, randomEntry } from '@/lib/sources/postgres/testing/random-entry';
import { applyVersion } from '@/lib/store/runs/control';
import { PROMPT } from '@/lib/sync/testing/books';
import { eventually } from '@/lib/sync/testing/eventually';
import { ID, NAME } from '@/lib/sync/testing/items';
import { useRig } from '@/lib/sync/testing/rig';

const FIRST_SEED = Number(process.env.TEST_FIRST_SEED ?? 1);
const SEEDS = Number(process.env.TEST_SEEDS ?? 2);
const ROUNDS = 6;
const TRANSACTIONS_PER_ROUND = 30;

const rig = useRig({ worker: false });

test.each(range(FIRST_SEED, FIRST_SEED + SEEDS))(
  'after random transactions, restarts and new mappings the index equals an independent evaluation, seed %i',
  async (seed) => {
    const random = createRandom(seed);
    // The engine stores each document without reading it, so that any generated shape is legal.
    const options = { opensearch: { mappings: { enabled: false } } };
    function newEntry() {
      const entry = randomEntry(random, { table: 'books', query: seed % 2 === 0 });
      return { ...entry, name: 'books', options, fields: [...entry.fields!, ...EVERY_SHAPE] };
    }
    const identities = Object.keys(TABLES).map((table) => `alter table ${table} replica identity full`);
    const scene = await rig.scene({
      sql: [librarySql(random), ...identities].join(';'),
      indexes: [newEntry()],
      // A pass would hide a missed change.
      patrolSeconds: 0,
      destination: { refreshInterval: '100ms', replicas: 0, batchSize: 5, requestTimeoutMs: 5000 },
    });
    async function expectConverged() {
      const entry = scene.definition.indexes[0]!;
      const expected = [...evaluate(entry, await readLibrary(scene.query))].map(([key, document]) => [
        JSON.parse(key)[0],
        document,
      ]);
      await eventually(async () => {
        const found = await scene.engine.call<{ hits: { hits: { _id: string; _source: unknown }[] } }>(
          'GET',
          `/${scene.index()}/_search?size=100`,
        );
        return Object.fromEntries(found.hits.hits.map((hit) => [hit._id, hit._source]));
      }).toEqual(Object.fromEntries(expected));
    }

    let worker = await rig.startWorker();
    const run = await scene.start('live');
    for (let round = 0; round < ROUNDS; round++) {
      const event = random.pick(['none', 'none', 'restart', 'remap']);
      const eventAt = random.int(0, TRANSACTIONS_PER_ROUND - 1);
      for (let transaction = 0; transaction < TRANSACTIONS_PER_ROUND; transaction++) {
        const statements = random.times(1, 5, () => randomChangeSql(random));
        await scene.query(
          `begin; ${statements.join(';')}; ${random.chance(0.1) ? 'rollback' : 'commit'}; select pg_sleep(0.02)`,
        );
        if (transaction !== eventAt) continue;
        if (event === 'restart') {
          await worker.stop();
          await scene.query(randomChangeSql(random));
          worker = await rig.startWorker();
        }
        if (event === 'remap') {
          await scene.save({ indexes: [newEntry()] });
          await applyVersion(rig.store.db, run.id);
        }
      }
      // Checking only now and then lets writes run on into loads and swaps.
      if (random.chance(0.5) || round === ROUNDS - 1) await expectConverged();
    }

    expect((await scene.log(run)).join(), 'a rebuild would hide a missed change').not.toContain('will be rebuilt');
    await stopLive(rig.store, scene.pipelineId);
    await worker.stop();
  },
  240_000,
);

test('trees, arrays and followed views are kept right at once, and only what changed is written', async () => {
  const item = { table: 'products', match: { sku: 'sku' } };
  const scene = await rig.scene({
    sql: `
      create table categories (id int primary key, parent_id int, name text);
      insert into categories values (1, null, 'Gear'), (2, 1, 'Tents'), (3, 2, 'Domes'), (4, 1, 'Stoves'), (5, null, 'Wear');
      create table tags (id int primary key, label text);
      insert into tags values (1, 'light'), (2, 'new');
      create table products (id int primary key, sku text unique not null, category_id int, tag_ids int[]);
      alter table products replica identity full;
      insert into products values (1, 'a', 3, '{2,1}'), (2, 'b', 2, '{1}'), (3, 'c', 4, '{2}'), (4, 'd', 5, null);
      create view listed as select p.id, sku, name from products p join categories c on c.id = category_id where name <> 'Hidden';`,
    destination: PROMPT,
    patrolSeconds: 0,
    indexes: [
      {
        name: 'products',
        table: 'products',
        fields: [
          ID,
          {
            ...{ name: 'path', kind: 'values', table: 'categories', match: { category_id: 'id' } },
            ...{ repeat: { match: { parent_id: 'id' }, farthestFirst: true }, column: 'name', type: 'keyword' },
          },
          { name: 'tags', kind: 'values', table: 'tags', match: { tag_ids: 'id' }, column: 'label', type: 'keyword' },
        ],
      },
      {
        name: 'listed',
        table: 'listed',
        key: ['sku'],
        follows: [item, { through: item, table: 'categories', match: { category_id: 'id' } }],
        fields: [ID, NAME],
      },
    ],
  });
  const products = async () => (await scene.documents()).map(({ path, tags }) => `${path} / ${tags}`);
  const listed = async () => (await scene.documents('listed')).map(({ name }) => name);
  const writes = async () => {
    const found = await scene.engine.call<{ docs: { _seq_no: number }[] }>('POST', `/${scene.index()}/_mget`, {
      ids: [1, 2, 3, 4],
    });
    return found.docs.map((document) => document._seq_no);
  };
  async function expectChange(sql: string, documents: string[], rewritten: number[]) {
    const before = await writes();
    await scene.query(sql);
    await eventually(products).toEqual(documents);
    expect((await writes()).flatMap((write, at) => (write === before[at] ? [] : at + 1))).toEqual(rewritten);
  }

  const worker = await rig.startWorker();
  const run = await scene.live();
  await expectChange(
    `update categories set name = 'Kit' where id = 1`,
    ['Kit,Tents,Domes / new,light', 'Kit,Tents / light', 'Kit,Stoves / new', 'Wear / '],
    [1, 2, 3],
  );
  await expectChange(
    'update categories set parent_id = 5 where id = 2',
    ['Wear,Tents,Domes / new,light', 'Wear,Tents / light', 'Kit,Stoves / new', 'Wear / '],
    [1, 2],
  );
  await expectChange(
    'delete from tags where id = 2',
    ['Wear,Tents,Domes / light', 'Wear,Tents / light', 'Kit,Stoves / ', 'Wear / '],
    [1, 3],
  );

  await scene.query(`update categories set name = 'Hidden' where id = 4; delete from products where id = 4`);
  await eventually(listed).toEqual(['Domes', 'Tents']);
  expect((await scene.generations()).flatMap(({ unfollowed }) => unfollowed ?? [])).toEqual([]);
  await scene.query(
    'create or replace view listed as select p.id, sku, upper(name) as name from products p join categories c on c.id = category_id',
  );
  await eventually(listed).toEqual(['DOMES', 'TENTS', 'HIDDEN']);
  expect((await scene.log(run)).join()).toContain('The view listed was changed');
  await stopLive(rig.store, scene.pipelineId);
  await worker.stop();
});
