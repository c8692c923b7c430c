import { expect, test } from 'vitest';
import type { IndexEntry } from '../definition/pipeline';
import { destinationProblems } from './destination-problems';
import { engineOf } from './engine-of';
import { indexName, indexTargets } from './index-targets';

const destination = { connection: 'search' };
const naming = { type: 'opensearch', prefix: 'shop' } as const;

function problemsOf(indexes: IndexEntry[], keys = {}) {
  const pipeline = { name: 'p', source: 'shop', destinations: [destination, { ...destination, ...keys }], indexes };
  return destinationProblems(pipeline, 1, naming).map(
    ({ severity, code, path }) => `${severity} ${code} ${path.join('.')}`,
  );
}

test.each([
  ['opensearch', 'eu shop', { schema: 'sales', table: 'orders' }, 'eu_shop_sales_orders'],
  ['opensearch', '_My-App', { name: 'Größe 😀-', table: 't' }, 'my-app_gr__e'],
  ['meilisearch', 'My-App', { table: 'Order' }, 'My-App_public_Order'],
  ['typesense', 'shop', { index: 'As It/Stands', table: 't' }, 'As It/Stands'],
] as const)('%s names %s and %o "%s"', (type, prefix, entry, name) => {
  expect(indexName(entry, { type, prefix })).toBe(name);
});

test('entries that set the same index share it, with their names in their ids; disabled ones are left out', () => {
  const books: IndexEntry = { name: 'books', index: 'all', table: 'books', fields: [{ name: 'title', type: 'text' }] };
  const films: IndexEntry = {
    ...books,
    name: 'films',
    fields: [
      { name: 'title', type: 'text', searchable: true },
      { name: 'year', type: 'short' },
    ],
  };
  const { targets, problems } = indexTargets([books, { table: 'off', enabled: false }, films], destination, naming);
  expect({ targets, problems }).toEqual({
    targets: [{ name: 'all', destination, entries: [books, films] }],
    problems: [],
  });
  const plan = engineOf('opensearch').plan(targets[0]!);
  expect(plan.encodings.map(({ id }) => id)).toMatchObject([{ prefix: 'books' }, { prefix: 'films' }]);
  expect(plan.mapping).toMatchObject({
    settings: { 'query.default_field': ['title'] },
    mappings: { properties: { year: { type: 'short' } } },
  });
});

test('collisions, illegal names, type conflicts and foreign keys are each reported where they stand', () => {
  expect(
    problemsOf([
      { name: 'a b', table: 't' },
      { name: 'A.b', table: 't' },
    ]),
  ).toEqual(['error index_name_collision indexes.1.name']);
  expect(problemsOf([{ index: 'Products', table: 't' }])).toEqual(['error illegal_index_name indexes.0.index']);
  const shared = (type: 'text' | 'long'): IndexEntry => ({
    index: 'all',
    table: type,
    fields: [{ name: 'o', kind: 'object', fields: [{ name: 'x', type }] }],
  });
  expect(problemsOf([{ table: 'first' }, shared('text'), shared('long')])).toEqual([
    'error type_conflict indexes.2.fields.0.fields.0',
  ]);
  expect(problemsOf([{ table: 't' }], { gzip: false, shards: 1 })).toEqual([
    'warning foreign_option destinations.1.gzip',
  ]);
});
