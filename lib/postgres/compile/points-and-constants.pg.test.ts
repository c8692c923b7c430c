import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/field';
import { SPARSE, useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create table places (id int primary key, lat numeric, lon text, spot point);
  insert into places values (1, 52.50, '13.4', '(13.4,52.5)'), (2, null, '1', null), (3, 'NaN', '1', '(1,NaN)');`);

const PAIR = { kind: 'geo', lat: 'lat', lon: 'lon' } as const;

test.each([PAIR, { kind: 'geo', column: 'spot' }])(
  'the point %j is null unless it has both coordinates',
  async (field) => {
    expect(await db.values('places', field)).toEqual([{ lat: 52.5, lon: 13.4 }, null, null]);
    expect(await db.values('places', field, SPARSE)).toEqual([[52.5, 13.4], undefined, undefined]);
  },
);

test("the first top-level point is also written under the engine's own name", async () => {
  const fields: Field[] = [
    { name: 'inner', kind: 'object', fields: [{ name: 'at', kind: 'geo', lat: 'id', lon: 'id' }] },
    { name: 'at', ...PAIR },
  ];
  const documents = await db.documents({ table: 'places', fields }, { geoAttribute: '_geo' });
  expect(documents.map(({ _geo }) => _geo)).toEqual([{ lat: 52.5, lng: 13.4 }, null, null]);
});

test.each<[object, string]>([
  [{ value: "it's\n\\ \u0001" }, String.raw`"it's\n\\ \u0001"`],
  [{ value: 1.5 }, '1.5'],
  [{ value: false }, 'false'],
  [{ value: null }, 'null'],
  [{ value: { a: [1] } }, '{"a": [1]}'],
  [{ value: [1, 'b'], type: 'keyword' }, '["1","b"]'],
  [{ value: '9007199254740993', type: 'long' }, '9007199254740993'],
  [{ value: '2024-01-01 02:00+02', type: 'timestamp' }, '"2024-01-01T00:00:00+00:00"'],
])('the constant %j', async (field, json) => {
  expect(await db.convert('int', ['1'], { kind: 'constant', ...field })).toEqual([json]);
});

test('a default takes the place of null and of NaN, is cast like the column, and is not transformed', async () => {
  expect(await db.values('places', { column: 'lat', type: 'double', default: '0' })).toEqual([52.5, 0, 0]);
  const words = { type: 'keyword', transforms: ['lowercase'], default: 'None', required: true };
  expect(await db.convert('text', ['A', '', null], words)).toEqual(['"a"', '""', '"None"']);
  expect(await db.convert('int[]', [null], { type: 'integer', array: true, default: [] })).toEqual(['[]']);
});
