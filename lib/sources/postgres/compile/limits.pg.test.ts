import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import { LIMITS } from '@/lib/model/definition/limits';
import { useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create table nodes (id int primary key, parent_id int); insert into nodes values (1, 1);
  create table wide (id int primary key, ${range(1, LIMITS.rowValues).map((n) => `c${n} smallint default ${n}`)});
  insert into wide values (0);`);

const ID: Field = { name: 'id', type: 'long' };
const SELF = { table: 'nodes', match: { id: 'parent_id' } };
const many = (count: number, make: (n: number) => object) =>
  range(count).map((n) => ({ ...make(n), name: `f${n}` }) as Field);
const counts = (count: number) =>
  many(count, (n) => ({ kind: 'count', ...SELF, filters: [{ column: 'id', op: 'gt', value: -n }] }));
const valuesOf = async (table: string, fields: Field[]) => Object.values((await db.documents({ table, fields }))[0]);

test('the most fields, and the widest table, are built', async () => {
  expect(
    await valuesOf(
      'nodes',
      many(LIMITS.fields, () => ({ column: 'id', type: 'long' })),
    ),
  ).toEqual(Array(LIMITS.fields).fill(1));
  const [wide] = await db.documents({ table: 'wide', allColumns: true });
  expect(Object.values(wide)).toEqual(range(LIMITS.rowValues));
});

test('the deepest nesting, with the most hops, and the most relations are built', async () => {
  const through = Array(LIMITS.hops).fill(SELF);
  const nested = (levels: number): Field =>
    levels === 0 ? ID : { name: 'n', kind: 'has_many', ...SELF, through, fields: [nested(levels - 1)] };
  expect(await db.build({ table: 'nodes', fields: [nested(LIMITS.depth)] })).toMatchObject([
    { json: `${'{"n":['.repeat(LIMITS.depth)}{"id":1}${']}'.repeat(LIMITS.depth)}` },
  ]);
  expect(await valuesOf('nodes', counts(LIMITS.relations))).toEqual(Array(LIMITS.relations).fill(1));
});

test('the longest list of values is a filter like any other', async () => {
  const filters = [{ column: 'id', op: 'in' as const, value: range(LIMITS.listValues) }];
  expect(await db.documents({ table: 'nodes', filters, fields: [ID] })).toEqual([{ id: 1 }]);
});

test.each<[string, Field[], string]>([
  ['too_many_relations', counts(LIMITS.relations + 1), 'reads 151 relations, and at most 150'],
  [
    'too_many_values',
    many(LIMITS.rowValues, () => ({ kind: 'max', ...SELF, column: 'id', type: 'long' })),
    'at most 1600',
  ],
  ['too_many_fields', many(LIMITS.fields + 1, () => ({ column: 'id', type: 'long' })), 'at most 2000 fields'],
])('%s is refused before a row is read', async (code, fields, words) => {
  expect(await db.check({ table: 'nodes', fields })).toMatchObject([
    { severity: 'error', code, path: ['fields'], message: expect.stringContaining(words) },
  ]);
});
