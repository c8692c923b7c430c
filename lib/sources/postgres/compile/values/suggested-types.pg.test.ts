import { expect, test } from 'vitest';
import { useDatabase } from '@/lib/sources/postgres/testing/use-database';

const db = useDatabase(`
  create extension citext; create extension hstore; create extension ltree;
  create schema "Odd Types";
  create type "Odd Types".mood as enum ('sad', 'NULL', 'so "so"');
  create type pair as (n int, label text);
  create domain cents as bigint check (value >= 0);
  create domain price as cents;
  create domain feeling as "Odd Types".mood;
  create domain words as text[];`);

const MOODS = { type: 'enum', variants: ['sad', 'NULL', 'so "so"'] };
const KEYWORD = { type: 'keyword' };

test.each<[string, string, object, string]>([
  ['"Odd Types".mood', 'NULL', MOODS, '"NULL"'],
  [
    '"Odd Types".mood[]',
    '{sad,NULL,"NULL","so \\"so\\""}',
    { ...MOODS, array: true },
    '["sad",null,"NULL","so \\"so\\""]',
  ],
  ['feeling', 'sad', MOODS, '"sad"'],
  ['price', '9007199254740993', { type: 'long' }, '9007199254740993'],
  ['price[]', '{1,2}', { type: 'long', array: true }, '[1,2]'],
  ['words', '{a,b}', { type: 'text', array: true }, '["a","b"]'],
  ['words[]', '{"{a,b}","{c}"}', { ...KEYWORD, array: true }, '["{a,b}","{c}"]'],
  ['jsonb[]', '{"{\\"a\\": 1}",NULL,"\\"NULL\\""}', { type: 'json', array: true }, '[{"a": 1},null,"NULL"]'],
  ['json[]', '{"[\n1]"}', { type: 'json', array: true }, '[[1]]'],
  ['citext', 'MiXed', { type: 'text' }, '"MiXed"'],
  ['varchar(9)[]', '{NULL,"NULL"}', { type: 'text', array: true }, '[null,"NULL"]'],
  ['inet', '192.0.2.1', KEYWORD, '"192.0.2.1"'],
  ['inet[]', '{192.0.2.1/24,2001:db8::1}', { ...KEYWORD, array: true }, '["192.0.2.1/24","2001:db8::1"]'],
  ['cidr', '192.0.2.0/24', KEYWORD, '"192.0.2.0/24"'],
  ['macaddr', '08:00:2B:01:02:03', KEYWORD, '"08:00:2b:01:02:03"'],
  ['interval', 'P1M2DT3H', KEYWORD, '"1 mon 2 days 03:00:00"'],
  ['time', '13:05:00.5', KEYWORD, '"13:05:00.5"'],
  ['timetz', '13:05+02', KEYWORD, '"13:05:00+02"'],
  ['int4range', '[1,5]', KEYWORD, '"[1,6)"'],
  ['daterange', 'empty', KEYWORD, '"empty"'],
  ['int4multirange', '{[1,2),[5,6)}', KEYWORD, '"{[1,2),[5,6)}"'],
  ['bit(3)', '101', KEYWORD, '"101"'],
  ['"char"', 'x', KEYWORD, '"x"'],
  ['ltree', 'a.b', KEYWORD, '"a.b"'],
  ['xml', '<a>\n</a>', { type: 'text' }, '"<a>\\n</a>"'],
  ['tsvector', 'b a', { type: 'text' }, `"'a' 'b'"`],
  ['hstore', 'k=>v', { type: 'map', values: 'keyword' }, '{"k":"v"}'],
  ['pair', '(1,)', { type: 'json' }, '{"n": 1, "label": null}'],
  ['pair[]', '{"(1,a)",NULL}', { type: 'json', array: true }, '[{"n": 1, "label": "a"},null]'],
  ['money[]', '{1.50}', { type: 'decimal', array: true }, '[1.50]'],
  ['bytea[]', '{a}', { type: 'binary', array: true }, '["YQ=="]'],
  ['point', '(13.4,52.5)', { kind: 'geo', column: 'v' }, '{"lat":52.5,"lon":13.4}'],
  ['polygon', '((0,0),(1,1),(1,0))', KEYWORD, '"((0,0),(1,1),(1,0))"'],
])('%s has a suggested type that holds its value', async (type, value, suggested, json) => {
  const entry = { table: await db.tableOf(type, [value, null]), allColumns: true, exclude: ['id'] };
  expect((await db.bind(entry)).entry.fields).toEqual([{ name: 'v', ...suggested }]);
  expect(await db.check(entry)).toEqual([]);
  expect((await db.build(entry)).map((built) => built.json)).toEqual([`{"v":${json}}`, '{"v":null}']);
});
