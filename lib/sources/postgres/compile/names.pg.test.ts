import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import { cutRanges } from '../build/cut-ranges';
import { feedOf } from '../postgres-source';
import { SPARSE, useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create schema "My-App";
  create table "My-App"."Order" ("Id" int primary key, "select" text, "a""b" text, "größe" int, "it's\\" text);
  create table "My-App"."100% li.nes" ("no. %s" int primary key, "$1" int, "two\nlines" text);
  create index on "My-App"."100% li.nes" ("$1");
  insert into "My-App"."Order" values (1, 's', 'q', 5, 'e'), (2, 't', null, 0, null);
  insert into "My-App"."100% li.nes" values (1, 1, 'first'), (2, 1, 'second');

  create schema archive;
  create table people (id int primary key, boss_id int, name text);
  create table archive.people (id int primary key, name text);
  insert into people values (1, null, 'top'), (2, 1, 'middle'), (3, 2, 'bottom');
  insert into archive.people values (1, 'former');

  create table _root (id int primary key, c1 int, present boolean, document text);
  create table _rows1 (id int primary key, v1 text);
  insert into _root values (1, 7, false, 'mine'); insert into _rows1 values (7, 'theirs');`);

const NAME: Field = { name: 'name', type: 'keyword' };

test('names that need quoting work in keys, joins, filters, order, ranges, checks and previews', async () => {
  const lines = { schema: 'My-App', table: '100% li.nes', match: { Id: '$1' } };
  const entry: IndexEntry = {
    schema: 'My-App',
    table: 'Order',
    filters: [{ column: 'größe', op: 'gt', value: 1 }, { exists: lines }],
    fields: [
      ...['select', 'a"b', "it's\\"].map((name): Field => ({ name, type: 'keyword' })),
      { name: 'größe', kind: 'sql', sql: '"größe" + "Order"."Id"', type: 'integer' },
      {
        name: 'a.b %s',
        kind: 'has_many',
        ...lines,
        orderBy: [{ column: 'no. %s', direction: 'desc' }],
        fields: [{ name: 'two\nlines', type: 'text' }],
      },
    ],
  };
  const json = String.raw`{"select":"s","a\"b":"q","it's\\":"e","größe":6,"a.b %s":[{"two\nlines":"second"},{"two\nlines":"first"}]}`;
  const bound = await db.bind(entry);
  expect(await db.check(entry)).toEqual([]);
  expect(await db.build(entry)).toEqual([{ key: '["1"]', id: '1', json }]);
  expect((await previewDocuments(feedOf(db.source, bound), PLAIN_ENCODING)).documents).toMatchObject([{ json }]);
  expect(await cutRanges(db.source, bound, PLAIN_ENCODING, { pageSize: 2 })).toEqual({
    ranges: [{ upTo: '["2"]' }, { after: '["2"]' }],
    expected: 1,
  });
});

test('120 fields at one level, long names and the names of JavaScript built-ins are all present', async () => {
  const long = 'n'.repeat(69);
  const names = [`${long}a`, `${long}b`, 'constructor', '__proto__', 'toString', ...range(115).map((n) => `f${n}`)];
  const fields = names.map((name): Field => ({ name, column: 'id', type: 'long' }));
  const entry: IndexEntry = {
    table: 'people',
    filters: [{ column: 'id', op: 'eq', value: 2 }],
    fields: [...fields, { name: 'staff', kind: 'has_many', table: 'people', match: { id: 'boss_id' }, fields }],
  };
  const members = (id: number) => names.map((name) => `"${name}":${id}`).join();
  for (const encoding of [PLAIN_ENCODING, SPARSE]) {
    expect(await db.build(entry, encoding)).toMatchObject([{ json: `{${members(2)},"staff":[{${members(3)}}]}` }]);
  }
});

test('one table name in two schemas, and a table joined to itself, are kept apart', async () => {
  const boss = { name: 'boss', kind: 'belongs_to', table: 'people', match: { boss_id: 'id' } } as const;
  const fields: Field[] = [
    { ...boss, fields: [NAME, { ...boss, fields: [NAME] }] },
    {
      name: 'was',
      kind: 'value',
      schema: 'archive',
      table: 'people',
      match: { id: 'id' },
      column: 'name',
      type: 'text',
    },
    { name: 'leads', kind: 'exists', table: 'people', match: { id: 'boss_id' } },
  ];
  expect(await db.documents({ table: 'people', fields })).toEqual([
    { boss: null, was: 'former', leads: true },
    { boss: { name: 'top', boss: null }, was: null, leads: true },
    { boss: { name: 'middle', boss: { name: 'top' } }, was: null, leads: false },
  ]);
});

test("a relation's schema defaults to public, and not to the root's", async () => {
  const now: Field = { name: 'now', kind: 'has_one', table: 'people', match: { id: 'id' }, fields: [NAME] };
  expect(await db.documents({ schema: 'archive', table: 'people', fields: [NAME, now] })).toEqual([
    { name: 'former', now: { name: 'top' } },
  ]);
});

test("tables and columns may have the names of the query's own aliases", async () => {
  const fields: Field[] = [
    { name: 'mine', kind: 'sql', sql: 'document || c1 || present', type: 'text' },
    { name: 'theirs', kind: 'values', table: '_rows1', match: { c1: 'id' }, sql: 'v1', type: 'text' },
  ];
  expect(await db.documents({ table: '_root', fields })).toEqual([{ mine: 'mine7false', theirs: ['theirs'] }]);
});
