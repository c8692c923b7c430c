import { expect, test } from 'vitest';
import type { Field } from '../definition/field';
import { LIMITS } from '../definition/limits';
import type { IndexEntry, Pipeline } from '../definition/pipeline';
import type { Filter } from '../definition/relation';
import { formatPath } from '../problem';
import { validatePipeline, type ConnectionTypes } from './validate-pipeline';

const id: Field = { name: 'id', type: 'long' };
const join = { table: 'chapters', match: { id: 'book_id' } };

function findings(change: Partial<Pipeline>, types?: ConnectionTypes) {
  const pipeline = { name: 'shelf', source: 'library', destinations: [], indexes: [{ table: 'books', fields: [id] }] };
  return validatePipeline({ ...pipeline, ...change }, types).map(
    ({ severity, code, path }) => `${severity} ${code} ${formatPath(path).replace('indexes[0].', '')}`,
  );
}

const ofEntry = (entry: Partial<IndexEntry>) => findings({ indexes: [{ table: 'books', fields: [id], ...entry }] });
const nested = (levels: number): Field =>
  levels === 0 ? id : { name: 'o', kind: 'object', fields: [nested(levels - 1)] };
const negated = (levels: number): Filter => (levels === 1 ? { raw: 'true' } : { not: negated(levels - 1) });
const many = (count: number): Field[] => Array.from({ length: count }, (_, n) => ({ ...id, name: `f${n}` }));

test.each<[Field, string]>([
  [{ name: 'a', kind: 'geo', lat: 'y' }, 'error invalid_geo fields[0]'],
  [{ name: 'a', kind: 'geo', lat: 'y', lon: 'x', column: 'p' }, 'error invalid_geo fields[0]'],
  [{ name: 'a', kind: 'avg', ...join }, 'error invalid_operand fields[0]'],
  [{ name: 'a', kind: 'max', ...join, type: 'long', column: 'n', sql: 'n' }, 'error invalid_operand fields[0]'],
  [{ name: 'a', kind: 'sum', ...join, column: 'n', type: 'date' }, 'error invalid_type fields[0].type'],
  [{ name: 'a', type: 'vector' }, 'error missing_key fields[0].dimensions'],
  [{ name: 'a', type: 'map' }, 'error missing_key fields[0].values'],
  [{ name: 'a', type: 'enum', variants: ['x', 'x'] }, 'error duplicate_variant fields[0].variants[1]'],
  [{ name: 'a', type: 'text', scale: 2 }, 'warning unused_key fields[0].scale'],
  [{ name: 'a', kind: 'constant', value: null, required: true }, 'error always_null fields[0].value'],
  [{ name: 'a', kind: 'has_many', ...join, fields: [id, id] }, 'error duplicate_field fields[0].fields[1].name'],
  [
    { name: 'a', kind: 'count', ...join, through: [{ ...join, filters: [{ column: 'c', op: 'in', value: ['\0'] }] }] },
    'error invalid_value fields[0].through[0].filters[0].value',
  ],
])('the field %j', (field, expected) => {
  expect(ofEntry({ fields: [field] })).toEqual([expected]);
});

test.each<[Partial<IndexEntry>, string[]]>([
  [{ fields: [] }, ['error no_fields fields']],
  [{ fields: undefined, allColumns: true, softDelete: { field: 'gone' } }, []],
  [{ softDelete: { field: 'id' } }, []],
  [{ softDelete: {} }, ['error invalid_soft_delete softDelete']],
  [{ softDelete: { column: 'a', field: 'id' } }, ['error invalid_soft_delete softDelete']],
  [{ softDelete: { field: 'gone' } }, ['error invalid_soft_delete softDelete.field']],
  [{ key: ['a', 'a'] }, ['error duplicate_key_column key[1]']],
  [{ filters: [{ column: 'c', op: 'ilike', value: '%\\' }] }, ['error invalid_value filters[0].value']],
  [{ filters: [{ column: 'c', op: 'like', value: '%\\\\' }] }, []],
  [{ exclude: ['a'] }, ['warning unused_key exclude']],
])('the entry %j', (entry, expected) => {
  expect(ofEntry(entry)).toEqual(expected);
});

test('each limit is reached without complaint, and refused one past it', () => {
  expect(ofEntry({ fields: many(LIMITS.fields), filters: [negated(LIMITS.filterDepth)] })).toEqual([]);
  expect(ofEntry({ fields: [nested(LIMITS.depth)] })).toEqual([]);
  expect(ofEntry({ fields: [{ name: 'o', kind: 'object', fields: many(LIMITS.fields) }] })).toEqual([
    'error too_many_fields fields',
  ]);
  expect(ofEntry({ fields: [nested(LIMITS.depth + 1)] })).toEqual([expect.stringMatching(/^error too_deep fields/)]);
  expect(ofEntry({ filters: [negated(LIMITS.filterDepth + 1)] })).toEqual([
    expect.stringMatching(/^error too_deep filters/),
  ]);
});

test('entries need distinct names, the default ones included', () => {
  const indexes = [
    { table: 'books', fields: [id] },
    { name: 'public.books', table: 'other', fields: [id] },
  ];
  expect(findings({ indexes })).toEqual(['error duplicate_index indexes[1].name']);
});

test('entries of one index may not have names and delimiters that give two keys one id', () => {
  const indexes = (keyDelimiter: string) => [
    { name: 'a', index: 'all', table: 'books', fields: [id] },
    { name: 'a_b', index: 'all', keyDelimiter, table: 'books', fields: [id] },
  ];
  expect(findings({ indexes: indexes('-') })).toEqual(['error ambiguous_ids indexes[1].keyDelimiter']);
  expect(findings({ indexes: indexes('_') })).toEqual([]);
});

test('a connection must suit its place, and be a destination once', () => {
  const types = new Map([
    ['library', 'postgres'],
    ['out', 'stdout'],
  ] as const);
  const destinations = [{ connection: 'library' }, { connection: 'out' }, { connection: 'out' }];
  expect(findings({ source: 'out', destinations }, types)).toEqual([
    'error wrong_connection_type source',
    'error wrong_connection_type destinations[0].connection',
    'error duplicate_destination destinations[2].connection',
  ]);
});

test("an engine's own problems are included once its type is known", () => {
  const indexes = ['a b', 'a_b'].map((name) => ({ name, table: 'books', fields: [id] }));
  const pipeline = { destinations: [{ connection: 'search', gzip: true }], indexes };
  expect(findings(pipeline)).toEqual([]);
  expect(findings(pipeline, new Map([['search', 'opensearch']]))).toEqual([
    'warning foreign_option destinations[0].gzip',
    'error index_name_collision indexes[1].name',
  ]);
});
