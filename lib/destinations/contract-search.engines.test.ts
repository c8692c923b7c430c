import { execFile } from 'node:child_process';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { range } from 'es-toolkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import { CONTRACT_ENGINES, type StoringEngine, type TestEngine } from './testing/engines';
import { useWriters } from './testing/writer-fixture';

const FIELDS: Field[] = [
  { name: 'title', type: 'text', searchable: true, weight: 3 },
  { name: 'blurb', type: 'text' },
  { name: 'price', type: 'decimal', filterable: true, sortable: true },
  { name: 'colour', type: 'keyword', facet: true },
  { name: 'place', kind: 'geo', lat: 'lat', lon: 'lon', filterable: true },
  {
    name: 'reviews',
    kind: 'has_many',
    table: 'reviews',
    match: { id: 'thing_id' },
    fields: [{ name: 'body', type: 'text', searchable: true }],
  },
];

const THINGS = [
  {
    title: 'Trail shoe',
    blurb: 'waterproof',
    price: 80,
    colour: 'red',
    at: [59.91, 10.75],
    reviews: [{ body: 'grippy on ice' }],
  },
  { title: 'Road shoe', blurb: 'light', price: 120, colour: 'blue "navy"', at: [59.95, 10.7], reviews: [] },
  {
    title: 'Wool sock',
    blurb: 'warm',
    price: 9.5,
    colour: 'red',
    at: [41.9, 12.5],
    reviews: [{ body: 'fits any shoe' }],
  },
];

type Question = 'filter' | 'sort' | 'radius';

/** Each engine's own way to ask, giving the hits' titles. */
const ASK: Record<StoringEngine, (engine: TestEngine, index: string, question: Question) => Promise<string[]>> = {
  async opensearch({ call }, index, question) {
    const body = {
      filter: { query: { range: { price: { gt: 100 } } } },
      sort: { sort: [{ price: 'asc' }] },
      radius: { query: { geo_distance: { distance: '20km', place: { lat: 41.89, lon: 12.49 } } } },
    }[question];
    const { hits } = await call<{ hits: { hits: { _source: { title: string } }[] } }>(
      'POST',
      `/${index}/_search`,
      body,
    );
    return hits.hits.map((hit) => hit._source.title);
  },
  elasticsearch: (...asking) => ASK.opensearch(...asking),
  async meilisearch({ call }, index, question) {
    const body = {
      filter: { filter: 'price > 100' },
      sort: { sort: ['price:asc'] },
      radius: { filter: '_geoRadius(41.89, 12.49, 20000)' },
    }[question];
    return (await call<{ hits: { title: string }[] }>('POST', `/indexes/${index}/search`, body)).hits.map(
      (hit) => hit.title,
    );
  },
  async typesense({ call }, index, question) {
    const query = {
      filter: 'filter_by=price:>100',
      sort: 'sort_by=price:asc',
      radius: 'filter_by=place:(41.89,12.49,20 km)',
    }[question];
    const { hits } = await call<{ hits: { document: { title: string } }[] }>(
      'GET',
      `/collections/${index}/documents/search?q=*&${query}`,
    );
    return hits.map((hit) => hit.document.title);
  },
};

const onOpenSearch = useWriters('opensearch');

describe.each(CONTRACT_ENGINES)('%s', (type) => {
  const { servers, index } = useWriters(type);

  test('a total above a thousand is the true one, or is marked as a lower bound', async () => {
    const { create, upsert, writer, target } = index({ fields: [FIELDS[0]!, FIELDS[3]!] });
    await create(range(1100).map((id) => upsert(id, { title: 'shoe', colour: id < 1050 ? 'red' : 'blue' })));
    const search = (query: string, colour?: string) =>
      writer.search(target, { query, filters: colour ? { colour: [colour] } : {}, limit: 1 });
    expect([
      await search(''),
      await search('', 'red'),
      await search('shoe', 'blue'),
      await search('shoe'),
    ]).toMatchObject([
      { total: 1100, totalIsLowerBound: false },
      { total: 1050, totalIsLowerBound: false },
      { total: 50, totalIsLowerBound: false },
      type === 'meilisearch' ? { total: 1000, totalIsLowerBound: true } : { total: 1100, totalIsLowerBound: false },
    ]);
  });

  test('documents are found by a nested value, a filter, a sort, a facet and a radius', async () => {
    const { create, upsert, writer, target, name } = index({ fields: FIELDS });
    await create(
      THINGS.map(({ at: [lat, lon], ...thing }, id) => {
        const place = type === 'typesense' ? [lat, lon] : { lat, lon };
        return upsert(id, { ...thing, place, ...(type === 'meilisearch' && { _geo: { lat, lng: lon } }) });
      }),
    );
    const find = async (query: string, filters?: Record<string, string[]>) =>
      (await writer.search(target, { query, filters, limit: 10 })).hits.map(({ body }) => JSON.parse(body).title);
    expect(await find('grippy')).toEqual(['Trail shoe']);
    expect(await find('waterproof')).toEqual([]);
    expect(await find('', { colour: ['blue "navy"'] })).toEqual(['Road shoe']);
    await expect(find('', { title: ['x'] })).rejects.toMatchObject({ code: 'invalid_request' });

    const result = await writer.search(target, { query: '', limit: 1, detailed: true });
    expect(result).toMatchObject({ total: 3, hits: [{ id: expect.stringMatching(/^[012]$/) }] });
    const values = [
      { value: 'red', count: 2 },
      { value: 'blue "navy"', count: 1 },
    ];
    expect(result.facets).toEqual([{ field: 'colour', values }]);
    expect(result.curl).toContain(name);
    expect(result.curl).not.toContain(String(Reflect.get(servers.engine.connection(), 'apiKey')));

    const ask = (question: Question) => ASK[type](servers.engine, name, question);
    expect(await ask('filter')).toEqual(['Road shoe']);
    expect(await ask('sort')).toEqual(['Wool sock', 'Trail shoe', 'Road shoe']);
    // The stand-in neither ranks nor measures.
    if (!servers.engine.real) return;
    expect(await ask('radius')).toEqual(['Wool sock']);
    expect((await find('shoe')).at(-1)).toBe('Wool sock');
  });

  test('one set of search settings gives the same answers, here and from the snippet', async () => {
    const fields: Field[] = [
      { name: 'title', type: 'text', searchable: true, weight: 3 },
      { name: 'studio', type: 'keyword', searchable: true },
      { name: 'rating', type: 'integer', filterable: true, sortable: true },
    ];
    const search = {
      synonyms: [['Tent', 'shelter', 'pop up']],
      stopWords: ['the'],
      rankBy: [{ field: 'rating', direction: 'desc' as const }],
    };
    const { create, upsert, writer, target, plan } = index({ fields, search });
    const films = ['Academy Dinosaur', 'Center Dinosaur', 'Dinosaur Secretary', 'Dome Tent', 'Diner'];
    await create(films.map((title, id) => upsert(id, { title, studio: id === 1 ? 'Yamakaze' : 'Other', rating: id })));
    const ask = (query: string, more = {}) => writer.search(target, { query, limit: 10, detailed: true, ...more });
    const find = async (query: string, more = {}) => (await ask(query, more)).hits.map(({ id }) => id).join('');

    expect(await find('')).toBe('43210');
    expect([await find('shelter'), await find('the tent')]).toEqual(['3', '3']);
    expect(await find('', { ranges: [{ field: 'rating', min: 1, max: 3 }], limit: 2, page: 2 })).toBe('1');
    expect(await find('', { sort: { field: 'rating', direction: 'asc' }, filters: { rating: ['2', '4'] } })).toBe('24');

    const file = join(import.meta.dirname, `../../node_modules/.cache/${plan.name}.mjs`);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, writer.snippet(plan));
    onTestFinished(() => rm(file));
    const key = Reflect.get(servers.engine.connection(), 'apiKey');
    const script = `const { search } = await import(process.argv[1]); console.log(JSON.stringify(await search('the shelter')));`;
    const env = { MEILISEARCH_KEY: key, TYPESENSE_API_KEY: key, ELASTICSEARCH_API_KEY: key };
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, file], {
      env,
    });
    expect(JSON.parse(stdout)).toMatchObject([{ title: 'Dome Tent' }]);

    // The stand-in knows no typos.
    if (!servers.engine.real) return;
    for (const query of ['dinosaurs', 'dino', 'dinosuar'])
      expect([...(await find(query))].sort().join(''), query).toBe('012');
    expect([(await find('yamakase dinosau'))[0], await find('pop up')]).toEqual(['1', '3']);
    expect((await ask('dinosuar')).hits[0]).toMatchObject({
      matches: [{ field: 'title', words: ['Dinosaur'] }],
      body: expect.not.stringContaining('_formatted'),
    });
  });
});

test.each([
  ['english', 'running', 'He runs'],
  ['english', 'runni', 'Running'],
  ['de', 'Häuser', 'Das Haus'],
  ['japanese', '東京', '東京タワー'],
  ['thai', 'ภาษา', 'ภาษาไทย'],
])('OpenSearch in %s finds %s in %s, with no typos allowed', async (language, query, title) => {
  const { create, upsert, writer, target } = onOpenSearch.index({ search: { language, typos: false } });
  await create([upsert(1, { title }), upsert(2, { title: 'Gunning 京都' })]);
  expect((await writer.search(target, { query, limit: 5 })).hits).toMatchObject([{ id: '1' }]);
});
