import { expect, test } from 'vitest';
import { analyzeSql } from './analyze-sql';

test.each([
  ['1; select 2', 'second statement'],
  ['1); select (2', 'not one SQL expression'],
  ['true) or (true', 'not one SQL expression'],
  ['a, b', 'not one SQL expression'],
  ['a from other', 'not one SQL expression'],
  ['true order by 1', 'not one SQL expression'],
  ['true union select true', 'not one SQL expression'],
  ['a as b', 'not one SQL expression'],
  ['select 1', 'not one SQL expression'],
  ["'open", 'unterminated quoted string'],
  ['$$open', 'unterminated dollar-quoted string'],
  ['1 /* open', 'unterminated /* comment'],
  ['-- nothing', 'not one SQL expression'],
  ["'a\0'", 'NUL'],
  ['id = $1', 'parameters'],
  ['(select id from t for update)', 'may only read'],
  ['(with gone as (delete from t returning 1) select 1)', 'may only read'],
  ["set_config('timezone', 'UTC', false)", 'set_config() has side effects'],
  ['pg_catalog.PG_ADVISORY_LOCK(1)', 'pg_advisory_lock() has side effects'],
  ['(1::bigint).pg_advisory_lock', 'pg_advisory_lock() has side effects'],
  ["query_to_xml('select 1', true, true, '')", 'query_to_xml() has side effects'],
])('%j is refused', async (sql, words) => {
  await expect(analyzeSql(sql)).rejects.toMatchObject({ code: 'invalid_sql', message: expect.stringContaining(words) });
});

test.each<[string, object]>([
  ['price * t."Rate";', { columns: ['price', 'Rate'] }],
  ["name || '); -- ' || $x$ ') $x$ /* ) */ -- )", { columns: ['name'] }],
  ['to_jsonb(t.*)', { columns: ['*'] }],
  ['(select max(n) from other)', { columns: ['n'], readsOtherTables: true }],
  ['(select sum(n) from unnest(list) n)', { columns: ['n', 'list'] }],
  ['age(a, b)', { columns: ['a', 'b'] }],
  ...['now()', 'current_date', "'today'::date", "age('2000-01-01'::date)", 'random()'].map((sql): [string, object] => [
    sql,
    { columns: [], volatile: true },
  ]),
])('%j is one expression that reads %j', async (sql, expected) => {
  const { columns, ...flags } = await analyzeSql(sql);
  const { columns: names, ...set } = expected as { columns: string[] };
  expect(columns.toSorted()).toEqual(names.toSorted());
  expect(flags).toMatchObject({ readsOtherTables: false, volatile: false, ...set });
});

test.each([
  ['ends_at > now()', [{ column: 'ends_at', word: 'now' }], false],
  ['ends_at is null or current_date <= t.ends_at', [{ column: 'ends_at', word: 'today' }], false],
  ["ends_at > now() - interval '1 day'", [], true],
  ['ends_at > now() and random() < 0.5', [{ column: 'ends_at', word: 'now' }], true],
])('%j compares these columns with the clock', async (sql, clocks, volatile) => {
  expect(await analyzeSql(sql)).toMatchObject({ clocks, volatile });
});
