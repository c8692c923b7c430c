import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { checkRows } from '@/lib/sources/inspect/check-rows';
import { feedOf } from '../postgres-source';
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

test.each([
  ['float8', '95', '95'],
  ['numeric', '90.0001', '90.0001'],
  ['int', '-91', '-91'],
  ['text', ' 1e3 ', '1000'],
  ['jsonb', '95', '95'],
])('a latitude of type %s beyond a pole rejects its document, and the poles do not', async (type, beyond, shown) => {
  const fields: Field[] = [{ name: 'at', kind: 'geo', lat: 'v', lon: 'id' }];
  const entry = { table: await db.tableOf(type, ['90', '-90', beyond]), fields };
  for (const encoding of [{}, SPARSE, { geoAttribute: '_geo' }]) {
    expect((await db.build(entry, encoding)).map(({ rejection }) => rejection?.reason)).toEqual([
      undefined,
      undefined,
      `"at" holds "${shown}", which is not a latitude from -90 to 90.`,
    ]);
  }
  expect(await checkRows(feedOf(db.source, await db.bind(entry)), PLAIN_ENCODING)).toMatchObject({
    documents: 3,
    rejected: 1,
  });
});

test('so does a longitude beyond the date line, or a point whose coordinates were swapped', async () => {
  expect(await db.convert('point', ['(-180,0)', '(180.5,0)', '(35.7,139.7)'], { kind: 'geo', column: 'v' })).toEqual([
    '{"lat":0,"lon":-180}',
    'cast_failed',
    'cast_failed',
  ]);
});

test('a coordinate from a text column is marked', async () => {
  const entry = { table: 'places', fields: [{ name: 'at', ...PAIR }] };
  expect(await db.findings(entry)).toEqual(['warning type_parsed fields[0].lon']);
});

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
