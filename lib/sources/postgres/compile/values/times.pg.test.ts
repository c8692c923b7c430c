import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { SPARSE, useDatabase } from '@/lib/sources/postgres/testing/use-database';

const db = useDatabase();

// Every test here runs with the database and this process in other zones, and with the database's odd settings.
beforeAll(async () => {
  vi.stubEnv('TZ', 'America/New_York');
  const settings = ["timezone = 'Asia/Kolkata'", "datestyle = 'SQL, DMY'", "intervalstyle = 'sql_standard'"];
  for (const setting of [...settings, 'extra_float_digits = -5', "bytea_output = 'escape'"]) {
    await db.query(`alter database ${db.database.name} set ${setting}`);
  }
});
afterAll(() => vi.unstubAllEnvs());

const FAILED = 'cast_failed';
const LATE = '2024-03-10 23:30:00.123456+00';

test.each<[string, object, (string | null)[], string[]]>([
  [
    'timestamptz',
    { type: 'timestamp' },
    [LATE, '2024-01-01 05:30+05:30'],
    ['"2024-03-10T23:30:00.123456+00:00"', '"2024-01-01T00:00:00+00:00"'],
  ],
  ['timestamp', { type: 'timestamp' }, ['2024-03-10 02:30'], ['"2024-03-10T02:30:00+00:00"']],
  ['timestamptz', { type: 'date' }, [LATE], ['"2024-03-10"']],
  ['timestamptz', { type: 'keyword' }, [LATE], ['"2024-03-10T23:30:00.123456+00:00"']],
  ['date', { type: 'date' }, ['2024-02-29', '0001-01-01', null], ['"2024-02-29"', '"0001-01-01"', 'null']],
  ['date', { type: 'timestamp' }, ['2024-02-29'], ['"2024-02-29T00:00:00+00:00"']],
  [
    'date',
    { type: 'date' },
    ['0044-03-15 BC', '0001-12-31 BC', '12345-01-02'],
    ['"-0043-03-15"', '"0000-12-31"', '"+12345-01-02"'],
  ],
  ['timestamp', { type: 'timestamp' }, ['0044-03-15 12:00 BC'], ['"-0043-03-15T12:00:00+00:00"']],
  ['timestamptz', { type: 'timestamp', format: 'unix' }, [LATE, '1969-12-31 23:59:59.5+00'], ['1710113400', '-1']],
  ['timestamp', { type: 'timestamp', format: 'unix_ms' }, ['2024-03-10 23:30:00.123999'], ['1710113400123']],
  ['date', { type: 'date', format: 'unix' }, ['1970-01-02', '0001-12-31 BC'], ['86400', '-62135683200']],
  ['timestamptz[]', { type: 'date', array: true }, [`{"${LATE}",infinity}`], ['["2024-03-10",null]']],
  [
    'text',
    { type: 'timestamp' },
    ['2024-03-10T10:00:00+02:00', '2024-03-10 10:00'],
    ['"2024-03-10T08:00:00+00:00"', '"2024-03-10T10:00:00+00:00"'],
  ],
  [
    'text',
    { type: 'date' },
    ['today', '3/4/2024', '2023-02-29', '2024-02-29'],
    [FAILED, FAILED, 'value_error', '"2024-02-29"'],
  ],
  ['interval', { type: 'keyword' }, ['1 year 2 days 03:04:05'], ['"1 year 2 days 03:04:05"']],
  ['tstzrange', { type: 'keyword' }, ['[2024-01-02 00:00+00,)'], [String.raw`"[\"2024-01-02 00:00:00+00\",)"`]],
  ['float8', { type: 'double' }, ['0.30000000000000004'], ['0.30000000000000004']],
])('%s as %j', async (type, field, values, expected) => {
  expect(await db.convert(type, values, field)).toEqual(expected);
});

test.each(['date', 'timestamp', 'timestamptz'])('an infinite %s is null in every format', async (column) => {
  for (const field of [{ type: 'date' }, { type: 'timestamp', format: 'unix' }, { type: 'text' }]) {
    expect(await db.convert(column, ['infinity', '-infinity'], field)).toEqual(['null', 'null']);
  }
});

test("a field's format wins over the engine's default", async () => {
  expect(await db.convert('date', ['1970-01-02'], { type: 'date' }, SPARSE)).toEqual(['86400']);
  expect(await db.convert('date', ['1970-01-02'], { type: 'date', format: 'iso' }, SPARSE)).toEqual(['"1970-01-02"']);
});

test('keys, filters and SQL read times in UTC too', async () => {
  const table = await db.tableOf('timestamptz', [LATE, '2024-03-11 00:30+00']);
  expect(
    await db.build({
      table,
      key: ['v'],
      filters: [{ column: 'v', op: 'lt', value: '2024-03-11' }],
      fields: [{ name: 'hour', kind: 'sql', sql: 'extract(hour from v)', type: 'short' }],
    }),
  ).toEqual([{ key: `["${LATE}"]`, id: LATE, json: '{"hour":23}' }]);
});
