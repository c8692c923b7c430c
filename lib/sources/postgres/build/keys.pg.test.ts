import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { toKey } from '@/lib/model/documents/document';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import { engineOf } from '@/lib/model/engines/engine-of';
import { useDatabase } from '../testing/use-database';
import { assertKeyIsUnique } from './assert-key-is-unique';
import { idsOfKeys } from './ids-of-keys';

const db = useDatabase(`
  create table pairs (a text collate "C", b text, n int, primary key (a, b));
  insert into pairs values ('7', '3', 1), ('p', 'q_r', 2), ('p_q', 'r', 3);
  create table words (word text collate "C" primary key, n int);
  insert into words values ('', 1), ('*', 2), ('a/b c', 3), ('k--WyIqIl0', 4), ('plain', 5), (repeat('x', 600), 6);
  create table big (id bigint primary key, n int);
  insert into big values (9007199254740992, 1), (9007199254740993, 2);
  create table loose (code text, part int, n int);
  insert into loose values ('a', 1, 1), ('twin', 1, 2), ('twin', 2, 3), (null, 3, 3);`);

const ENGINES = ['opensearch', 'meilisearch', 'typesense', 'stdout'] as const;
const N = { name: 'n', type: 'integer' } as const;
const HASHED = `h--${createHash('sha256')
  .update(`["${'x'.repeat(600)}"]`)
  .digest('hex')}`;

/** The ids that a load gives. A delete, which has only the key, must come to the same. */
async function load(engine: (typeof ENGINES)[number], ...entries: IndexEntry[]) {
  const bounds = await Promise.all(entries.map((entry) => db.bind({ fields: [N], ...entry })));
  const target = { name: 'index', destination: { connection: engine }, entries: bounds.map(({ entry }) => entry) };
  const [bound, encoding] = [bounds[0]!, engineOf(engine).plan(target).encodings[0]!];
  const built = await db.build(bound.entry, encoding);
  const keys = built.map(({ key }) => key);
  expect(await idsOfKeys(db.source, bound, encoding, keys)).toEqual(new Map(built.map(({ key, id }) => [key, id])));
  return { ids: built.map(({ id }) => id), bodies: built.map(({ json }) => json) };
}

test.each(ENGINES)('awkward keys have distinct ids on %s, which a delete finds again', async (engine) => {
  expect((await load(engine, { table: 'pairs' })).ids).toEqual(['7_3', 'k--WyJwIiwicV9yIl0', 'k--WyJwX3EiLCJyIl0']);
  const odd = engine === 'meilisearch' ? ['k--WyIqIl0', 'k--WyJhL2IgYyJd'] : ['*', 'a/b c'];
  expect((await load(engine, { table: 'words' })).ids).toEqual([
    'k--WyIiXQ',
    ...odd,
    'k--WyJrLS1XeUlxSWwwIl0',
    'plain',
    HASHED,
  ]);
});

test.each([
  ['opensearch', '{"id":9007199254740993}'],
  ['meilisearch', '{"id":9007199254740993}'],
  ['typesense', '{"id":"9007199254740993"}'],
] as const)('ids that a double cannot tell apart are two documents on %s', async (engine, body) => {
  const { ids, bodies } = await load(engine, { table: 'big', fields: [{ name: 'id', type: 'long' }] });
  expect(ids).toEqual(['9007199254740992', '9007199254740993']);
  expect(bodies[1]).toBe(body);
});

test('only mapped fields leave the database, plus the id where the engine keeps it inside', async () => {
  const bodies = await Promise.all(ENGINES.map(async (engine) => (await load(engine, { table: 'pairs' })).bodies[0]));
  expect(bodies).toEqual(['{"n":1}', '{"_id":"7_3","n":1}', '{"id":"7_3","n":1}', '{"n":1}']);
});

test('an id follows the declared order and delimiter, after the name of an entry that shares its index', async () => {
  const reversed = { name: 'pair', table: 'pairs', key: ['b', 'a'], keyDelimiter: '::' };
  expect((await load('opensearch', reversed)).ids).toEqual(['3::7', 'q_r::p', 'r::p_q']);
  expect((await load('opensearch', reversed, { table: 'big' })).ids[0]).toBe('pair::3::7');
});

test('any spelling of a key gives the id of its row, and text that is no key gives none', async () => {
  const bound = await db.bind({ table: await db.tableOf('boolean', ['t']), key: ['id', 'v'], allColumns: true });
  const keys = [['01', 't'], ['x', 't'], ['1'], ['\0', 't']].map(toKey);
  expect(await idsOfKeys(db.source, bound, PLAIN_ENCODING, keys)).toEqual(new Map([[keys[0], '1_true']]));
  expect(await db.build(bound.entry, {}, { keys })).toMatchObject([{ key: '["1","true"]', id: '1_true' }]);
});

test.each<[string[], IndexEntry['filters'], string, string]>([
  [['code'], [{ column: 'code', op: 'is_not_null' }], 'key_not_unique', 'several rows have code = "twin"'],
  [['code', 'part'], [], 'key_is_null', 'has a null in code = null, part = "3"'],
])('the declared key %j is an error that names the value', async (key, filters, code, words) => {
  const entry = { table: 'loose', key, filters, fields: [N] };
  const error = { code, message: expect.stringContaining(words) };
  await expect(assertKeyIsUnique(db.source, await db.bind(entry))).rejects.toMatchObject(error);
  // A row that arrives after that look is caught as it is read.
  await expect(db.build(entry)).rejects.toMatchObject(error);
  expect(await db.check(entry)).toContainEqual(expect.objectContaining({ ...error, path: ['key'] }));
});

test('rows that are no documents do not count against the key', async () => {
  const entry: IndexEntry = {
    table: 'loose',
    key: ['code'],
    filters: [{ column: 'n', op: 'lt', value: 3 }],
    fields: [N],
  };
  await assertKeyIsUnique(db.source, await db.bind(entry));
  expect((await db.build(entry)).map(({ id }) => id)).toEqual(['a', 'twin']);
});

test('an id that comes from a field must be unique, and one that the engine would refuse rejects its document', async () => {
  const idFrom = (field: string): Encoding => ({
    ...PLAIN_ENCODING,
    id: { from: 'field', field, maxBytes: 511, legal: '[a-z0-9]+' },
  });
  const bound = await db.bind({ table: 'loose', key: [], allColumns: true });
  await expect(assertKeyIsUnique(db.source, bound, idFrom('n'))).rejects.toMatchObject({
    code: 'id_not_unique',
    message: expect.stringContaining('several rows have 3'),
  });
  const built = await db.build({ table: 'words', allColumns: true }, idFrom('word'));
  expect(built.map(({ id, rejection }) => rejection?.code ?? id)).toEqual([
    ...Array(4).fill('invalid_id'),
    'plain',
    'invalid_id',
  ]);
});
