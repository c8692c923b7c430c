// Expected values are written out from what PGSync's query builder and transforms do with these rows.

import { afterAll, expect, test } from 'vitest';
import { createTestDatabase } from '@/lib/local/testing';
import { resolveConnection } from '@/lib/model/connections/resolve';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { describeNote } from '@/lib/model/import/conversion';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import { unfollowedProblems } from '@/lib/sources/postgres/check/unfollowed';
import { feedOf } from '@/lib/sources/postgres/postgres-source';
import { usingDatabase } from '../files/using-source';
import { convertFiles } from './convert-files';

const database = await createTestDatabase(`
  create type grade as enum ('a', 'b');
  create table depots (id int primary key, town text not null);
  create table parts (id int primary key, name text not null, successor_of int references parts, depot_id int references depots,
    sold boolean, stock int, price numeric(6, 2), weight float8, seen timestamp, grade grade, codes text[], specs jsonb, scan bytea);
  create table makers (id int primary key, name text, land text);
  create table supplies (part_id int references parts, maker_id int references makers, primary key (part_id, maker_id));
  create table quotes (id int primary key, part_id int references parts, maker_id int references makers);
  create table bins (shelf int, aisle int, part_id int references parts, spare_id int references parts, primary key (shelf, aisle));
  create view stocked as select p.id, p.name, p.stock, d.town from parts p join depots d on d.id = p.depot_id;
  create materialized view frozen as select id, name from parts;
  insert into depots values (1, 'Bergen');
  insert into parts values (1, 'bolt', null, 1, true, 0, 12.50, 2, '2024-03-10 08:30', 'a', '{x,y}', '{"size": 4}', null),
    (2, 'nut', 1, 1, false, 30, 8, 0, null, null, null, null, null), (3, '', 2, null, null, null, 0, 0.25, null, null, null, null, null);
  insert into makers values (1, 'Acme', 'NO'), (2, null, 'SE');
  insert into supplies values (1, 1), (1, 2);
  insert into quotes values (1, 1, 1), (2, 1, 1);
  insert into bins values (7, 3, 1, 2)`);
afterAll(() => database.drop());
const source = resolveConnection('source', { type: 'postgres', url: database.url }, {});

async function convert(nodes: object, rest: object = {}) {
  const files = [{ name: 'schema.json', text: JSON.stringify({ index: 'parts', nodes, ...rest }) }];
  const { file, notes } = await convertFiles({ tool: 'pgsync', files }, source);
  const entry = file.pipeline.indexes[0]!;
  return usingDatabase(source, 'test', async (opened) => {
    const bound = await bindEntry(opened, entry);
    const { documents } = await previewDocuments(feedOf(opened, bound), PLAIN_ENCODING, { limit: 3 });
    return {
      entry,
      keys: documents.map(({ key }) => JSON.parse(key)),
      documents: documents.map(({ json }) => JSON.parse(json!)),
      unfollowed: await unfollowedProblems(opened, bound),
      notes: notes.filter(({ place }) => place).map(describeNote),
    };
  });
}

const [ONE, MANY] = ['one_to_one', 'one_to_many'].map((type) => ({ type, variant: 'object' }));
const SCALAR = { variant: 'scalar' };
const [SUPPLIES, QUOTES] = ['supplies', 'quotes'].map((table) => ({ through_tables: [table] }));

test.each([
  [
    'its own one_to_one child',
    'parts',
    ['name'],
    ONE,
    [{ name: 'nut' }, { name: '' }, null],
    ["row whose successor_of is this row's id", 'several rows of parts'],
  ],
  ['its own one_to_many child', 'parts', ['id'], { ...MANY, ...SCALAR }, [[2], [3], []], ['rows whose successor_of']],
  [
    'its own child by a key that it names',
    'parts',
    ['id'],
    { ...ONE, ...SCALAR, foreign_key: { parent: 'successor_of', child: 'id' } },
    [null, 1, 2],
    ["whose id is this row's successor_of"],
  ],
  [
    'one_to_one through a table',
    'makers',
    ['land'],
    { ...ONE, ...SUPPLIES },
    [[{ land: 'NO' }, { land: 'SE' }], [], []],
    [],
  ],
  [
    'the same with two columns',
    'makers',
    ['id', 'land'],
    { ...ONE, ...SUPPLIES },
    [
      [
        { id: 1, land: 'NO' },
        { id: 2, land: 'SE' },
      ],
      [],
      [],
    ],
    ['only the first'],
  ],
  [
    'the same as a scalar',
    'makers',
    ['name'],
    { ...ONE, ...SCALAR, ...SUPPLIES },
    [['Acme'], [], []],
    ['A null is left out'],
  ],
  [
    'a junction that repeats',
    'makers',
    ['id'],
    { ...MANY, ...SCALAR, ...QUOTES },
    [[1], [], []],
    ['links two rows twice', 'points at nothing'],
  ],
  [
    'one_to_many to the row that it points at',
    'depots',
    ['town'],
    MANY,
    [[{ town: 'Bergen' }], [{ town: 'Bergen' }], []],
    [],
  ],
  ['one_to_one where several rows match', 'quotes', ['id'], ONE, [{ id: 1 }, null, null], ['several rows of quotes']],
  [
    'one of two foreign keys',
    'bins',
    ['shelf'],
    { ...MANY, foreign_key: { parent: ['id'], child: ['spare_id'] } },
    [[], [{ shelf: 7 }], []],
    ['also join by bins_part_id_fkey'],
  ],
])('a table with %s', async (_, table, columns, relationship, values, words) => {
  const { documents, notes } = await convert({
    table: 'parts',
    columns: ['id'],
    children: [{ table, label: 'it', columns, relationship }],
  });
  expect(documents.map(({ it }) => it)).toEqual(values);
  expect(notes).toEqual(words.map((part) => expect.stringContaining(part)));
});

test('concat skips what is false, zero or empty, and spells the rest as Python does', async () => {
  const columns = ['name', 'sold', 'stock', 'price', 'weight', 'seen', 'grade'];
  const concat = { columns: [...columns, '', 'depots', 'end'], destination: 'all', delimiter: '/' };
  const children = [{ table: 'depots', columns: ['town'], relationship: { ...ONE, ...SCALAR } }];
  const { documents, notes } = await convert({ table: 'parts', columns, transform: { concat }, children });
  expect(documents.map(({ all }) => all)).toEqual([
    'bolt/True/12.5/2/2024-03-10T08:30:00/a/end',
    'nut/30/8.0/end',
    '0.25/end',
  ]);
  expect(notes).toContainEqual(expect.stringContaining('The part "depots", which is a child'));
});

test('a keyword keeps its subfield, and values that are written another way are listed', async () => {
  const concat = { columns: ['codes'], destination: 'all' };
  const { entry, notes } = await convert({
    table: 'parts',
    columns: ['grade', 'codes', 'specs', 'specs->>size', 'scan'],
    transform: { concat },
  });
  expect(entry.fields![0]!.options?.opensearch).toEqual({
    fields: { keyword: { type: 'keyword', ignore_above: 256 } },
  });
  expect(notes).toEqual(
    [
      '(parts.specs_size)',
      'base64',
      'Unless "codes" holds a text',
      'The types of specs_size',
      'The JSON of specs is stored',
    ].map((part) => expect.stringContaining(part)),
  );
});

test("an id has the primary key's columns in alphabetical order, whatever the schema declares", async () => {
  const { entry, keys, notes } = await convert({ table: 'bins', primary_key: ['shelf'] });
  expect([entry.keyDelimiter, keys]).toEqual(['|', [['3', '7']]]);
  expect(notes).toEqual([expect.stringContaining('the id is aisle|shelf')]);
});

test('routing names the column behind a field', async () => {
  const transform = { rename: { depot_id: 'depot' }, concat: { columns: ['name'], destination: 'made' } };
  const nodes = { table: 'parts', columns: ['name', 'depot_id'], transform };
  expect(await convert(nodes, { routing: 'depot' })).toMatchObject({ entry: { routing: 'depot_id' }, notes: [] });
  expect((await convert(nodes, { routing: 'made' })).notes).toEqual([
    expect.stringContaining('"made" is not a plain column'),
  ]);
});

test("a view's base tables are followed where their joins can be told, and listed where they cannot", async () => {
  const view = { table: 'stocked', primary_key: ['id'] };
  const parts = { table: 'parts', match: { id: 'id' } };
  const known = await convert({ ...view, base_tables: ['depots', 'parts'] });
  expect(known.entry.follows).toEqual([{ through: parts, table: 'depots', match: { depot_id: 'id' } }, parts]);
  expect(known).toMatchObject({
    unfollowed: [],
    notes: [expect.stringContaining('parts.depot_id = depots.id'), expect.stringContaining('stocked.id = parts.id')],
  });

  const unknown = await convert({ ...view, base_tables: ['parts', 'bins'] });
  expect(unknown.entry.follows).toEqual([parts]);
  expect(unknown.notes[1]).toContain('bins in "base_tables": its join cannot be known');
  const frozen = await convert({ ...view, table: 'frozen', base_tables: ['parts'] });
  expect(frozen.notes).toEqual([expect.stringContaining('does not refresh a materialized view')]);
});
