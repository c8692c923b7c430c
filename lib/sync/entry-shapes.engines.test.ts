// Entries that give several indexes, several documents for a row, or a shard for each document.
import { sortBy } from 'es-toolkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { STORING_ENGINES } from '@/lib/destinations/testing/engines';
import { commandContext } from '@/lib/services/context';
import { previewMapping } from '@/lib/services/editor/mappings';
import { traceKey } from '@/lib/services/inspection/trace-key';
import { previewChanges } from '@/lib/services/releases/changes';
import { createRandom } from '@/lib/sources/postgres/testing/random';
import { PROMPT } from './testing/books';
import { eventually } from './testing/eventually';
import { createRig, useRig } from './testing/rig';

const rig = useRig({ env: { TEST_TENANT: 'north' } });

const POSTS_SQL = `create table posts (id int primary key, tenant text, locale text, body text);
  insert into posts values
    (1, 'north', 'en', '<p>First &amp; best.</p><script>x()</script><p>Second part.</p><p>Third part.</p>'),
    (2, 'north', 'de', null), (3, 'south', 'de', 'Kurz.');`;
const POST = { name: 'post', column: 'id', type: 'integer' };
const PASSAGES = {
  name: 'posts',
  table: 'posts',
  split: { field: 'body', maxCharacters: 15 },
  fields: [POST, { name: 'body', type: 'text', transforms: ['html_to_text', 'lowercase'] }],
};
const OTHERS = ['2.0 null', '3.0 kurz.'];

const passagesOf = async (scene) =>
  sortBy(await scene.documents(), ['post', 'chunk']).map(({ post, chunk, body }) => `${post}.${chunk} ${body ?? null}`);
const postsOf = async (scene, entry?) => (await scene.documents(entry)).map(({ post }) => post).sort();
const isClean = async (scene) => expect(await scene.drift(await scene.run('verify'))).toEqual([]);

describe.concurrent.each(STORING_ENGINES)('on %s', (engine) => {
  test('under live sync, a shorter text loses its surplus passages, and only changed ones are sent', async () => {
    const scene = await rig.scene({ sql: POSTS_SQL, engine, indexes: [PASSAGES], destination: PROMPT });
    const run = await scene.live();
    expect(await passagesOf(scene)).toEqual(['1.0 first & best.', '1.1 second part.', '1.2 third part.', ...OTHERS]);
    await scene.query("update posts set body = '<p>First &amp; best.<p>Another.' where id = 1");
    await eventually(() => passagesOf(scene)).toEqual(['1.0 first & best.', '1.1 another.', ...OTHERS]);
    await eventually(() => scene.targets(run)).toMatchObject([{ written: 5 + 1, deleted: 1, skipped: 1 }]);
    await scene.query('delete from posts where id = 1');
    await eventually(() => passagesOf(scene)).toEqual(OTHERS);
    await isClean(scene);
  });

  test('with no log, trace, verify and an incremental run each find a passage too many', async () => {
    const scene = await rig.scene({ sql: POSTS_SQL, engine, indexes: [PASSAGES], destination: { maxShrink: 1 } });
    await scene.run();
    await scene.query("update posts set body = '<p>First &amp; best.<p>Second part.' where id = 1");
    const asked = { destination: `${scene.name}_search`, index: scene.index(), key: ['1'] };
    expect(await traceKey(commandContext(rig.store), scene.pipelineId, asked)).toMatchObject({
      verdict: 'extra',
      documentId: '1_2',
    });
    expect(await scene.drift(await scene.run('verify'))).toMatchObject([
      { kind: 'extra', documentId: '1_2', key: '["1"]' },
    ]);
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 0, deleted: 1 }] });
    await scene.query('delete from posts where id = 1');
    expect(await scene.run('incremental')).toMatchObject({ targets: [{ written: 0, deleted: 2 }] });
    expect(await passagesOf(scene)).toEqual(OTHERS);
  });

  test('each locale has its own index, and a row moves between them', async () => {
    const entry = {
      name: 'posts',
      table: 'posts',
      forEach: { locale: ['en', 'de'] },
      tests: [{ query: '', maxHits: 1, only: { locale: 'de' } }],
      filters: [
        { column: 'locale', op: 'eq', value: { var: 'locale' } },
        { column: 'tenant', op: 'eq', value: { env: 'TEST_TENANT' } },
      ],
      fields: [POST, { name: 'language', kind: 'constant', value: { var: 'locale' }, type: 'keyword' }],
    };
    const scene = await rig.scene({ sql: POSTS_SQL, engine, indexes: [entry], destination: PROMPT });
    await scene.live();
    expect(await scene.documents('posts_de')).toMatchObject([{ post: 2, language: 'de' }]);
    await scene.query("update posts set locale = 'en' where id = 2");
    await eventually(() => Promise.all([postsOf(scene, 'posts_en'), postsOf(scene, 'posts_de')])).toEqual([[1, 2], []]);
    expect((await scene.run('verify', { index: 'posts' })).targets).toHaveLength(2);
    expect(await scene.problems()).toEqual([]);
  });
});

test.concurrent('the preview and Changes show passages, and a row with too many is rejected', async () => {
  const scene = await rig.scene({ sql: POSTS_SQL, indexes: [PASSAGES], onError: 'skip' });
  const [context, { definition }] = [commandContext(rig.store), scene];
  const { documents, next } = await previewMapping(context, { definition, index: 'posts' });
  expect([documents.map(({ id }) => id), next]).toEqual([['1_0', '1_1', '1_2'], '["2"]']);
  await scene.run();
  const wider = { ...definition, indexes: [{ ...PASSAGES, split: { field: 'body', maxCharacters: 30 } }] };
  expect(await previewChanges(context, scene.pipelineId, { definition: wider })).toMatchObject({
    indexes: [{ changed: 2, removed: 1, added: 0 }],
    costs: [{ work: 'rebuild' }],
  });
  await scene.query("update posts set body = repeat('0123456789abcd ', 10001) where id = 1");
  await scene.run('incremental');
  expect(await scene.rejections()).toMatchObject([
    { key: '["1"]', code: 'too_many_passages', earlierVersionStays: true },
  ]);
  expect(await passagesOf(scene)).toHaveLength(5);
});

test.concurrent('a row whose routing value changes leaves one copy, on the shard of its new value', async () => {
  const entry = {
    name: 'posts',
    table: 'posts',
    routing: 'tenant',
    options: { opensearch: { settings: { number_of_shards: 4 } } },
    fields: [POST],
    allColumns: true,
    exclude: ['locale', 'body'],
  };
  const scene = await rig.scene({ sql: POSTS_SQL, indexes: [entry], destination: PROMPT });
  const routes = async () => {
    const reply = await fetch(`${process.env.TEST_OPENSEARCH_URL}/${scene.index()}/_search?sort=post`);
    return (await reply.json()).hits.hits.map(({ _routing, _source }) => [_routing, _source]);
  };
  await scene.live();
  await scene.query("update posts set tenant = 'west' where id = 1; update posts set tenant = null where id = 2");
  await scene.query("update posts set tenant = 'east' where id = 1; delete from posts where id = 3");
  await eventually(routes).toEqual([
    ['east', { post: 1, tenant: 'east' }],
    [undefined, { post: 2, tenant: null }],
  ]);
  await isClean(scene);
});

test.concurrent('a variable that is not set is named', async () => {
  const entry = {
    table: 'posts',
    filters: [{ column: 'tenant', op: 'eq', value: { env: 'TEST_UNSET' } }],
    fields: [POST],
  };
  const scene = await rig.scene({ sql: POSTS_SQL, indexes: [entry] });
  expect((await scene.run()).error).toMatchObject({
    code: 'unset_variable',
    message: expect.stringContaining('TEST_UNSET'),
  });
});

test.concurrent(
  'after random transactions, routed passages of HTML in an index for each locale equal what SQL gives',
  async () => {
    const random = createRandom(16);
    const entry = {
      name: 'posts',
      table: 'posts',
      forEach: { locale: ['en', 'de'] },
      filters: [{ column: 'locale', op: 'eq', value: { var: 'locale' } }],
      routing: 'tenant',
      // Each word fits a passage, and no two do.
      split: { field: 'body', maxCharacters: 8 },
      options: { opensearch: { settings: { number_of_shards: 3 } } },
      fields: [
        POST,
        {
          name: 'body',
          kind: 'sql',
          sql: "'<p>' || array_to_string(words, '</p><p>')",
          type: 'text',
          transforms: ['html_to_text'],
        },
      ],
    };
    const sql = 'create table posts (id int primary key, tenant text, locale text, words text[])';
    const scene = await rig.scene({
      sql,
      indexes: [entry],
      patrolSeconds: 0,
      destination: { ...PROMPT, batchSize: 5 },
    });
    const run = await scene.start('live');
    for (let change = 0; change < 120; change++) {
      const [id, words] = [random.int(1, 12), random.times(0, 5, () => random.pick(['alpha', 'bravo', 'delta']))];
      const row = `'${random.pick(['north', 'south', 'east'])}', '${random.pick(['en', 'de', 'fr'])}', '{${words}}'::text[]`;
      const upsert = `insert into posts values (${id}, ${row}) on conflict (id) do update set (tenant, locale, words) = (${row})`;
      await scene.query(`${random.chance(0.2) ? `delete from posts where id = ${id}` : upsert}; select pg_sleep(0.02)`);
      if (change === 40) await scene.following(run);
    }
    for (const locale of ['en', 'de']) {
      const expected =
        await scene.query(`select tenant, id as post, coalesce(at - 1, 0)::int as chunk, coalesce(word, '') as body
      from posts left join unnest(words) with ordinality as passage (word, at) on true where locale = '${locale}' order by 2, 3`);
      expect(expected.length).toBeGreaterThan(1);
      await eventually(async () => {
        const { hits } = await scene.engine.call(
          'GET',
          `/${scene.index(`posts_${locale}`)}/_search?size=200&sort=post,chunk`,
        );
        return hits.hits.map(({ _routing, _source }) => ({ tenant: _routing, ..._source }));
      }).toEqual(expected);
    }
  },
);

test('a worker with another value of a variable builds the index again', async () => {
  const own = await createRig();
  onTestFinished(own.close);
  const filters = [{ column: 'tenant', op: 'eq', value: { env: 'TEST_TENANT' } }];
  const scene = await own.scene({
    sql: POSTS_SQL,
    indexes: [{ name: 'posts', table: 'posts', filters, fields: [POST] }],
    destination: PROMPT,
  });
  const first = await own.startWorker({ env: { TEST_TENANT: 'north' } });
  await scene.live();
  await first.stop();
  await own.startWorker({ env: { TEST_TENANT: 'south' } });
  await eventually(() => postsOf(scene)).toEqual([3]);
});
