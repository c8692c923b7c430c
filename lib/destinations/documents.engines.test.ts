import { expect, test } from 'vitest';
import { useRig } from '@/lib/sync/testing/rig';

const rig = useRig();

test.each<[string, string, 'keyword' | 'long', string | number]>([
  ['text', "'ann@example.com'", 'keyword', 'ann@example.com'],
  ['bigint', '7', 'long', 7],
])(
  'a %s key called _id reaches Meilisearch as it is, and its row can be deleted',
  async (column, literal, type, value) => {
    const scene = await rig.scene({
      engine: 'meilisearch',
      sql: `create table t (_id ${column} primary key); insert into t values (${literal}), ('8'), ('9')`,
      indexes: [{ name: 't', table: 't', key: ['_id'], fields: [{ name: '_id', type }] }],
    });
    await scene.run();
    expect(await scene.documents()).toContainEqual(expect.objectContaining({ _id: value }));
    await scene.query(`delete from t where _id = ${literal}`);
    expect((await scene.run('repair')).error).toBeNull();
    expect((await scene.documents()).map(({ _id }) => `${_id}`).sort()).toEqual(['8', '9']);
  },
);

test('a text key called id reaches Typesense as it is, or is rejected', async () => {
  const scene = await rig.scene({
    engine: 'typesense',
    onError: 'skip',
    sql: `create table t (id text primary key); insert into t values ('k--x'), ('')`,
    indexes: [{ name: 't', table: 't', fields: [{ name: 'id', type: 'keyword' }] }],
  });
  await scene.run();
  expect(await scene.documents()).toEqual([{ id: 'k--x' }]);
  expect(await scene.rejections()).toMatchObject([{ code: 'invalid_id', field: 'id' }]);
});

test('OpenSearch filters on a flagged text of any ordinary length', async () => {
  const scene = await rig.scene({
    sql: `create table t (id int primary key, path text); insert into t values (1, repeat('€', 10922))`,
    indexes: [{ name: 't', table: 't', fields: [{ name: 'path', type: 'text', filterable: true }] }],
  });
  await scene.run();
  const query = { term: { 'path.keyword': '€'.repeat(10_922) } };
  expect(await scene.engine.call('POST', `/${scene.index()}/_count`, { query })).toMatchObject({ count: 1 });
});
