import { describe, expect, test } from 'vitest';
import type { EngineType } from '../connections/connection';
import type { Field } from '../definition/field';
import type { IndexEntry } from '../definition/pipeline';
import { engineOf } from './engine-of';

const text = (name: string): Field => ({ name, type: 'keyword' });
const brand: Field = { name: 'brand', kind: 'object', fields: [text('name')] };
const point: Field = { name: 'at', kind: 'geo', column: 'at' };

function refusals(type: EngineType, ...entries: Partial<IndexEntry>[]): string[] {
  const { problems } = engineOf(type).plan({
    name: 'things',
    destination: { connection: 'search' },
    entries: entries.map((entry, at) => ({ table: `t${at}`, key: ['id'], ...entry })),
  });
  return problems.filter(({ severity }) => severity === 'error').map(({ message }) => message);
}

describe.each(['opensearch', 'meilisearch', 'typesense'] as const)('%s', (type) => {
  test.each<[string, Field]>([
    ['brand.name', brand],
    ['specs.size', { name: 'specs', type: 'map', values: 'keyword' }],
    ['data.size', { name: 'data', type: 'json' }],
    ['at.lat', point],
    ['tags.kind', { name: 'tags', kind: 'has_many', table: 'tags', match: { id: 'id' }, fields: [text('label')] }],
  ])('refuses "%s" by name beside the field that it runs into', (name, other) => {
    expect(refusals(type, { fields: [other, text(name)] })).toEqual([expect.stringContaining(`named "${name}"`)]);
  });

  test('keeps a dotted name that meets nothing', () => {
    expect(refusals(type, { fields: [brand, text('brand.code'), text('size.eu')] })).toEqual([]);
  });
});

test.each<[EngineType, string]>([
  ['opensearch', '_id'],
  ['opensearch', '_source.x'],
  ['meilisearch', '_geo'],
  ['meilisearch', '_geo.lat'],
  ['meilisearch', '_formatted'],
  ['meilisearch', '_geoDistance'],
  ['typesense', 'id'],
  ['typesense', '.flat'],
])('%s refuses "%s" by name, and stdout keeps it', (type, name) => {
  const entry = { key: ['code'], fields: [point, text(name)] };
  expect(refusals(type, entry)).toEqual([expect.stringContaining(`"${name}"`)]);
  expect(refusals('stdout', entry)).toEqual([]);
});

test('in a shared Typesense index the id is not the key, so it does not overwrite a field called id', () => {
  const entries = [{ fields: [text('id')] }, { fields: [text('title')] }];
  expect(refusals('typesense', ...entries)).toEqual([expect.stringContaining('"id"')]);
});
