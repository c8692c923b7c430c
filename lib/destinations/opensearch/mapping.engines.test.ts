import { range, sortBy } from 'es-toolkit';
import { expect, test } from 'vitest';
import { SCALAR_TYPES, type Field } from '@/lib/model/definition/field';
import { opensearch } from '@/lib/model/engines/opensearch/opensearch';
import { NEVER, useWriters } from '../testing/writer-fixture';

const { servers, index } = useWriters('opensearch');
const related = { kind: 'has_many' as const, table: 'parts', match: { id: 'thing_id' } };

async function hits(name: string, body: object): Promise<string[]> {
  const reply = await servers.engine.call<{ hits: { hits: { _id: string }[] } }>('POST', `/${name}/_search`, body);
  return reply.hits.hits.map((hit) => hit._id);
}

test('text is folded, identifiers are found by their pieces, and enums sort by their variants', async () => {
  const { create, upsert, name } = index({
    fields: [
      { name: 'title', type: 'text' },
      { name: 'part', type: 'identifier' },
      { name: 'size', type: 'enum', variants: ['small', 'x => y', 'large', 'x-large'] },
    ],
  });
  await create([
    upsert('a', { title: 'Crème Brûlée', part: 'C-01234/XB', size: 'x-large' }),
    upsert('b', { title: 'Tart', part: ['-a1-2 b_c', '9.9/Z-'], size: 'small' }),
    upsert('c', { title: 'Pie', part: 'C-777', size: 'large' }),
    upsert('d', { title: 'Bun', part: null, size: 'x => y' }),
  ]);
  const match = (field: string, query: string) =>
    hits(name, { query: { match: { [field]: { query, operator: 'and' } } } });
  expect(await match('title', 'CREME brulee')).toEqual(['a']);
  expect(await match('title.keyword', 'Crème Brûlée')).toEqual(['a']);
  for (const query of ['C-01234/XB', 'c01234xb', '01234', 'xb', 'c 01234'])
    expect(await match('part', query), query).toEqual(['a']);
  expect(await hits(name, { sort: ['size.sort'] })).toEqual(['b', 'd', 'c', 'a']);
});

test('maps and keyed relations type whatever keys come, and nested rows are matched one at a time', async () => {
  const fields: Field[] = [
    { name: 'sizes', type: 'map', values: 'double' },
    {
      name: 'names',
      ...related,
      keyBy: 'locale',
      fields: [
        { name: 'text', type: 'text' },
        { name: 'extra', type: 'map', values: 'keyword' },
      ],
    },
    {
      name: 'parts',
      ...related,
      nested: true,
      fields: [
        { name: 'colour', type: 'keyword', facet: true },
        { name: 'stock', type: 'integer' },
      ],
    },
  ];
  const { create, upsert, send, name, writer, plan, target } = index({ fields });
  await create([
    upsert('a', {
      sizes: { width: 1 },
      names: { fr: { text: 'Été', extra: { k: '1' } } },
      parts: [
        { colour: 'red', stock: 0 },
        { colour: 'red', stock: 0 },
        { colour: 'blue', stock: 5 },
      ],
    }),
    upsert('b', { sizes: { width: 1.5, 'a.b': 2 }, names: {}, parts: [{ colour: 'red', stock: 5 }] }),
  ]);
  expect(await hits(name, { query: { range: { 'sizes.width': { gt: 1.2 } } } })).toEqual(['b']);
  expect(await hits(name, { query: { match: { 'names.fr.text': 'ete' } } })).toEqual(['a']);
  const both = { bool: { must: [{ term: { 'parts.colour': 'red' } }, { term: { 'parts.stock': 5 } }] } };
  expect(await hits(name, { query: { nested: { path: 'parts', query: both } } })).toEqual(['b']);

  expect(await writer.search(target, { query: 'blue', limit: 5 })).toMatchObject({ hits: [{ id: 'a' }] });
  expect(await writer.search(target, { query: 'ete', filters: { 'parts.colour': ['red'] }, limit: 5 })).toMatchObject({
    hits: [{ id: 'a' }],
  });
  expect((await writer.search(target, { query: '', limit: 0, detailed: true })).facets[0]?.values[0]).toEqual({
    value: 'red',
    count: 2,
  });
  expect(opensearch.diff(plan.mapping, (await writer.inspect(name))!.mapping)).toEqual([]);
  expect((await send([upsert('c', { unmapped: 1 })])).rejected).toMatchObject([
    { code: 'strict_dynamic_mapping_exception' },
  ]);
});

test('every type, odd names and 1,200 fields make an index that equals its mapping', async () => {
  const fields: Field[] = [
    ...SCALAR_TYPES.map((type) => ({ name: type, type, searchable: true })),
    { name: 'seconds', type: 'timestamp', format: 'unix' },
    { name: 'any', type: 'json', array: true },
    ...['a.b', 'a b', '100%', 'größe', 'constructor', '__proto__'].map((name) => ({ name, type: 'keyword' as const })),
    ...range(1200).map((position) => ({ name: `f${position}`, type: 'text' as const })),
  ];
  const { create, upsert, send, name, writer, plan, target } = index({ fields }, { shards: 2, refreshInterval: -1 });
  await create();
  expect(opensearch.diff(plan.mapping, (await writer.inspect(name))!.mapping)).toEqual([]);
  const { rejected } = await send([
    upsert(
      'a',
      '{"__proto__":"x","a.b":"y","any":[1,{"k":[]}],"seconds":86400,"timestamp":"2024-01-02T03:04:05.123456Z"}',
    ),
    upsert('b', { date: '-0043-03-15', timestamp: '-0043-03-15T12:00:00Z' }),
    upsert('c', { date: '+12345-01-01', timestamp: '+12345-01-01T00:00:00Z' }),
  ]);
  expect(rejected).toEqual([]);
  await writer.refresh(target, NEVER);
  expect(await hits(name, { query: { range: { seconds: { gte: '1970-01-02', format: 'date' } } } })).toEqual(['a']);
  expect(await hits(name, { query: { query_string: { query: 'anything' } } })).toEqual([]);
});

test('a vector field says that the server lacks the k-NN plugin, or works where it has it', async () => {
  const { writer, plan, name } = index({ fields: [{ name: 'embedding', type: 'vector', dimensions: 3 }] });
  const plugins = await servers.engine.call<{ component: string }[]>('GET', '/_cat/plugins?format=json');
  const hasPlugin = plugins.some(({ component }) => component === 'opensearch-knn');
  const failure = await writer.create(plan, 'token').catch((error) => error);
  expect(failure?.message).toBe(
    hasPlugin ? undefined : 'A `vector` field needs the k-NN plugin, which this OpenSearch server lacks.',
  );
  expect(await servers.engine.indexes(name)).toHaveLength(hasPlugin ? 1 : 0);
});

test('any keys load, in whichever order they come, and read back as they were sent', async () => {
  const { create, upsert, send, scan, name, writer, target } = index({
    fields: [
      { name: 'sizes', type: 'map', values: 'keyword' },
      { name: 'names', ...related, keyBy: 'locale', fields: [{ name: 'text', type: 'text' }] },
    ],
  });
  await create();
  const documents = [
    { sizes: { size: 'M', 'size.eu': '40', '': 'x', ' ': 'y', '.a': 'z', 'b..c': 'é' } },
    { sizes: { 'width.eu': '1' }, names: { en: { text: 'a' }, 'en.GB': { text: 'b' }, '': { text: 'c' } } },
    { sizes: { width: '2', size: 'L' } },
  ];
  for (const [id, document] of documents.entries()) expect((await send([upsert(id, document)])).rejected).toEqual([]);
  for (const read of [await scan(), await writer.get(target, ['0', '1', '2'])])
    expect(sortBy(read, ['id']).map(({ body }) => JSON.parse(body))).toEqual(documents);
  expect(await hits(name, { query: { terms: { 'sizes.size': ['M', 'L'] } }, sort: ['sizes.size'] })).toEqual([
    '2',
    '0',
  ]);
});

test('a value that is too long for a term does not keep its document out, and an index without that limit has not drifted', async () => {
  const { create, upsert, name, writer, plan } = index({
    fields: [
      { name: 'code', type: 'keyword' },
      { name: 'part', type: 'identifier' },
      { name: 'size', type: 'enum', variants: ['s'] },
      { name: 'labels', type: 'map', values: 'keyword' },
    ],
  });
  const long = '中'.repeat(11_000);
  await create([upsert('a', { code: long, part: `${long}-xb`, size: long, labels: { k: long } })]);
  expect(await hits(name, { query: { match: { part: 'xb' } } })).toEqual(['a']);
  await servers.engine.call('PUT', `/${name}_older`, plan.mapping);
  for (const one of [name, `${name}_older`])
    expect(opensearch.diff(plan.mapping, (await writer.inspect(one))!.mapping)).toEqual([]);
});
