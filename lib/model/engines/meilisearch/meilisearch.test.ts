import { expect, test } from 'vitest';
import type { Destination } from '@/lib/model/definition/destination';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { meilisearch } from './meilisearch';

const longs = (...names: string[]): Field[] => names.map((name) => ({ name, type: 'long' }));

function plan(entry: Partial<IndexEntry>, destination: Partial<Destination> = {}, existingKey?: string) {
  const existing = existingKey
    ? { physicalName: 'things', documents: 1, mapping: { primaryKey: existingKey } }
    : undefined;
  const entries = [{ table: 't', key: ['id'], fields: longs('id', 'sku', 'ean'), ...entry }];
  return meilisearch.plan({ name: 'things', destination: { connection: 'search', ...destination }, entries }, existing);
}

const own = { options: { meilisearch: { primaryKey: 'ean' } } };

test.each([
  ['sku', 'that of the existing index', plan(own, {}, 'sku')],
  ['id', 'maps the source key', plan({}, { schemaMode: 'recreate' }, 'sku')],
  ['ean', 'options of "public.t"', plan(own, { primaryKey: 'sku' })],
  ['sku', "destination's `primaryKey`", plan({}, { primaryKey: 'sku' })],
  ['ref', 'maps the source key', plan({ fields: [{ name: 'ref', column: 'id', type: 'uuid' }] })],
  ['id', 'is taken to be the column "id"', plan({ key: undefined })],
  [
    'album_id',
    'the column "album_id"',
    plan({ table: 'albums', key: undefined, fields: longs('artist_id', 'album_id') }),
  ],
  ['_id', 'is composite', plan({ key: ['id', 'sku'] })],
  ['_id', 'no field maps', plan({ key: ['other'] })],
  ['_id', 'can hold characters', plan({ fields: [{ name: 'id', type: 'keyword' }] })],
  ['_id', 'that of the existing index', plan({}, {}, '_id')],
  ['ID', 'the field named id', plan({ key: [], fields: longs('a', 'user_id', 'ID') })],
  ['userId', 'ends in _id or Id', plan({ key: [], fields: longs('paid', 'userId', 'shop_id') })],
  ['paid', 'the first field,', plan({ key: [], fields: longs('paid', 'b') })],
])('the primary key is %s: %s', (name, why, { mapping, notes, encodings, problems }) => {
  expect(mapping.primaryKey).toBe(name);
  expect(notes.join(' ')).toContain(why);
  expect(encodings[0]?.id).toMatchObject(
    name === '_id' ? { from: 'key', attribute: name } : { from: 'field', field: name },
  );
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
});

test.each([
  ['bad_primary_key', ['destination', 'primaryKey'], plan({}, { primaryKey: 'absent' })],
  ['bad_primary_key', [0], plan({}, {}, 'absent')],
  ['bad_primary_key', [0], plan({ key: [], fields: [{ name: 'id', type: 'double' }] })],
  ['bad_primary_key', [0], plan({ key: ['a', 'b'], fields: longs('_id') }, {}, '_id')],
  ['primary_key_ignored', ['destination', 'primaryKey'], plan({}, { primaryKey: 'sku' }, 'id')],
  ['unconfirmed_swap', ['destination', 'waitForTasks'], plan({}, { waitForTasks: false })],
])('%s is reported at %j', (code, path, { problems }) => {
  expect(problems).toMatchObject([{ code, path }]);
});

test('flags become settings, by weight and then by order, and the first point becomes _geo', () => {
  const point = { kind: 'geo', lat: 'lat', lon: 'lon', filterable: true } as const;
  const { mapping, encodings, problems } = plan({
    fields: [
      { name: 'id', type: 'long', sortable: true },
      { name: 'blurb', type: 'text', searchable: true },
      { name: 'brand', kind: 'object', fields: [{ name: 'name', type: 'keyword', searchable: true, facet: true }] },
      { name: 'title', type: 'text', searchable: true, weight: 5 },
      {
        name: 'names',
        kind: 'has_many',
        table: 'n',
        match: { id: 'id' },
        keyBy: 'locale',
        fields: [{ name: 'text', type: 'text', searchable: true }],
      },
      { name: 'shop', ...point },
      { name: 'depot', ...point },
    ],
    options: { meilisearch: { settings: { stopWords: ['the'] } } },
  });
  expect(mapping.settings).toEqual({
    searchableAttributes: ['title', 'blurb', 'brand.name', 'names'],
    filterableAttributes: ['brand.name', '_geo', 'depot'],
    sortableAttributes: ['id'],
    stopWords: ['the'],
  });
  expect(encodings[0]?.geoAttribute).toBe('_geo');
  expect(problems).toMatchObject([{ severity: 'warning', path: [0, 'fields', 6] }]);
});

test("the difference from an existing index's settings leaves out what Indexloom has no say in", () => {
  const derived = {
    primaryKey: 'id',
    settings: { filterableAttributes: ['b', 'a'], searchableAttributes: ['a', 'b'] },
  };
  const existing = {
    primaryKey: 'id',
    settings: { filterableAttributes: ['a', 'b'], searchableAttributes: ['b', 'a'], stopWords: ['x'] },
  };
  expect(meilisearch.diff(derived, existing)).toEqual([
    {
      path: 'settings.searchableAttributes',
      change: 'changed',
      compatible: true,
      existing: '["b","a"]',
      derived: '["a","b"]',
    },
  ]);
});
