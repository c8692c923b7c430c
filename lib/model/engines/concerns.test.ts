import { expect, test } from 'vitest';
import { jsonLines } from '@/components/ui/json-lines';
import type { Field } from '../definition/field';
import { engineOf } from './engine-of';

const fields: Field[] = [
  { name: 'id', type: 'long' },
  { name: 'string', type: 'text', searchable: true },
  { name: 'brands', type: 'text', searchable: true },
  { name: 'brand', kind: 'object', fields: [{ name: 'name', type: 'keyword', searchable: true, facet: true }] },
];

function linesAbout(type: 'opensearch' | 'meilisearch' | 'typesense', field: string[]) {
  const engine = engineOf(type);
  const entries = [{ table: 't', key: ['id'], fields }];
  const { mapping } = engine.plan({ name: 'brand', destination: { connection: 'search' }, entries });
  return jsonLines(JSON.stringify(mapping), 1000).filter((line) => engine.concerns(line, field));
}

test.each([
  ['meilisearch', 'brand', ['"brand.name"', '"brand.name"']],
  ['typesense', 'brand', ['"brand.name"']],
  ['typesense', 'string', ['"string"']],
] as const)('%s marks the field %s, and no other text of that name', (type, name, values) => {
  expect(linesAbout(type, [name]).map(({ value }) => value)).toEqual(values);
});

test('opensearch marks the whole property', () => {
  const lines = linesAbout('opensearch', ['brand', 'name']);
  expect(lines.slice(0, 2)).toMatchObject([{ key: '"name"' }, { key: '"type"', value: '"keyword"' }]);
  expect(lines.at(-1)).toMatchObject({ depth: lines[0]!.depth, value: '}' });
});
