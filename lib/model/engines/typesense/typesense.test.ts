import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { typesense } from './typesense';

function plan(fields: Field[], entry: Partial<IndexEntry> = {}) {
  return typesense.plan({
    name: 'things',
    destination: { connection: 'search' },
    entries: [{ table: 't', key: ['id'], fields, ...entry }],
  });
}

const relation = { table: 'other', match: { id: 'id' } };

test('only leaves are declared; under a list they are optional lists', () => {
  const { mapping, problems, encodings } = plan(
    [
      { name: 'id', type: 'long' },
      { name: 'title', type: 'text', required: true, sortable: true },
      { name: 'seen', type: 'timestamp' },
      { name: 'day', type: 'date', format: 'iso' },
      { name: 'raw', type: 'json' },
      { name: 'labels', type: 'map', values: 'text' },
      { name: 'embedding', type: 'vector', dimensions: 3 },
      {
        name: 'brand',
        kind: 'belongs_to',
        ...relation,
        fields: [{ name: 'name', type: 'keyword', required: true, facet: true }],
      },
      {
        name: 'shops',
        kind: 'has_many',
        ...relation,
        fields: [
          { name: 'stock', type: 'short', required: true },
          { name: 'at', kind: 'geo', column: 'at' },
        ],
      },
    ],
    { options: { typesense: { default_sorting_field: 'title', fields: [{ name: 'title', infix: true }] } } },
  );
  expect(mapping).toEqual({
    name: 'things',
    enable_nested_fields: true,
    default_sorting_field: 'title',
    fields: [
      { name: 'title', type: 'string', sort: true, infix: true },
      { name: 'seen', type: 'int64', optional: true },
      { name: 'day', type: 'string', optional: true },
      { name: 'labels', type: 'object', optional: true },
      { name: 'embedding', type: 'float[]', optional: true, num_dim: 3 },
      { name: 'brand.name', type: 'string', optional: true, facet: true },
      { name: 'shops.stock', type: 'int32[]', optional: true },
      { name: 'shops.at', type: 'geopoint[]', optional: true },
    ],
  });
  expect(problems).toEqual([]);
  expect(encodings).toMatchObject([
    { id: { from: 'key', attribute: 'id' }, nulls: 'omit', timeFormat: 'unix', point: 'array' },
  ]);
});

test('a field called id must be the key', () => {
  const id: Field = { name: 'id', type: 'long' };
  for (const key of [['sku'], ['id', 'locale'], []]) {
    expect(plan([id], { key }).problems).toMatchObject([
      { code: 'illegal_field_name', remedy: expect.stringContaining('Rename') },
    ]);
  }
  expect(plan([{ ...id, column: 'thing_id' }], { key: undefined }).problems).toEqual([]);
  expect(plan([id]).mapping.fields).toHaveLength(1);
});

test.each<[Field, string]>([
  [{ name: 'n', type: 'long', options: { typesense: { type: 'int32' } } }, 'can exceed an int32'],
  [{ name: 'a.*', type: 'text' }, 'as a pattern'],
  [{ name: 'tags', type: 'keyword', array: true, sortable: true }, 'cannot sort'],
  [{ name: 'sizes', type: 'map', values: 'double' }, 'stores, but cannot search'],
  [{ name: 'size', type: 'enum', variants: ['s', 'l'], sortable: true }, 'by the alphabet'],
])('%j is reported: %s', (field, words) => {
  expect(plan([field]).problems).toMatchObject([{ message: expect.stringContaining(words) }]);
});

test('a required field of the existing collection cannot be dropped or made optional', () => {
  const existing = plan([{ name: 'title', type: 'text', required: true }]).mapping;
  for (const fields of [[], [{ name: 'title', type: 'text' }]] satisfies Field[][]) {
    expect(typesense.diff(plan(fields).mapping, existing).filter(({ compatible }) => !compatible)).toMatchObject([
      { path: 'title' },
    ]);
  }
});
