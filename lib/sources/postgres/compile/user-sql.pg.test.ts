import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { checkRows } from '@/lib/sources/inspect/check-rows';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import { feedOf } from '../postgres-source';
import { useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create table books (id int primary key, title text, data jsonb);
  insert into books values (1, 'Rivers', '{"a": [1, 2]}');
  create table audit (note text);
  create function note() returns int language sql as $$ insert into audit values ('read') returning 1 $$;
  create function rezone() returns text language sql as $$ select set_config('application_name', 'changed', false) $$;`);

const withSql = (sql: string, more: Partial<Field> = {}): IndexEntry => ({
  table: 'books',
  fields: [{ name: 'v', kind: 'sql', sql, type: 'text', ...more } as Field],
});

test.each<[string, object, unknown]>([
  ["title || '''s; \\n' -- a comment )", {}, "Rivers's; \\n"],
  ["'two\n  lines' || $$ ') $$;", {}, "two\n  lines ') "],
  ["'%s $1 ' || books.id", {}, '%s $1 1'],
  ['null', { default: 'none' }, 'none'],
  ["data ? 'a'", { type: 'boolean' }, true],
  ["data -> 'a'", { type: 'integer', array: true }, [1, 2]],
  ["string_to_array(title, 'v')", { array: true, transforms: ['lowercase'] }, ['ri', 'ers']],
  ['to_jsonb(books) - $$data$$', { type: 'json' }, { id: 1, title: 'Rivers' }],
  ['(id, title)', {}, '(1,Rivers)'],
  ['(select count(*) from audit)', { type: 'long' }, 0],
])('the expression %j', async (sql, more, v) => {
  expect(await db.documents(withSql(sql, more))).toEqual([{ v }]);
});

test.each([
  ['titel', 'Column "titel" does not exist'],
  ['title + 1', 'Operator does not exist'],
  ['max(id)', 'Aggregate functions are not allowed'],
  ['row_number() over ()', 'Window functions are not allowed'],
  ['generate_series(1, 2)', 'Set-returning functions are not allowed'],
  ['books.*', 'gives several values'],
  ["1); insert into audit values ('x'); select (1", 'not one SQL expression'],
])('%j is a problem on its field, and nothing is built', async (sql, words) => {
  expect(await db.check(withSql(sql))).toMatchObject([
    { severity: 'error', code: 'invalid_sql', path: ['fields', 0, 'sql'], message: expect.stringContaining(words) },
  ]);
  await expect(db.build(withSql(sql))).rejects.toMatchObject({ code: 'invalid_mapping' });
});

test('a raw filter is parsed wherever it stands, and must be a condition', async () => {
  const [escape, self] = [[{ raw: 'true) or (true' }], { table: 'books', match: { id: 'id' } }];
  const entry: IndexEntry = {
    table: 'books',
    filters: [{ raw: 'title' }, { not: { any: escape } }, { exists: { ...self, filters: escape } }],
    softDelete: { column: 'data', when: escape },
    fields: [
      { name: 'n', kind: 'sum', ...self, through: { ...self, filters: escape }, when: escape, sql: '1; select 2' },
    ],
  };
  expect((await db.findings(entry)).toSorted()).toEqual(
    [
      'fields[0].sql',
      'fields[0].through.filters[0].raw',
      'fields[0].when[0].raw',
      'filters[0].raw',
      'filters[1].not.any[0].raw',
      'filters[2].exists.filters[0].raw',
      'softDelete.when[0].raw',
    ].map((place) => `error invalid_sql ${place}`),
  );
});

test('a function cannot write, and a setting that it changes does not outlive the query', async () => {
  await expect(db.build(withSql('note()'))).rejects.toThrow('cannot execute INSERT in a read-only transaction');
  expect(await db.query('select from audit')).toEqual([]);

  expect(await db.documents(withSql('rezone()'))).toEqual([{ v: 'changed' }]);
  expect(await db.documents(withSql("current_setting('application_name')"))).toEqual([{ v: 'indexloom test' }]);
});

test('a range, however small, and a batch of keys each run under a timeout', async () => {
  const entry = withSql("current_setting('statement_timeout')");
  expect(await db.documents(entry)).toEqual([{ v: '30min' }]);
  expect(await db.build(entry, {}, { keys: ['["1"]'] })).toMatchObject([{ json: '{"v":"5min"}' }]);
});

test.each<[string, IndexEntry]>([
  ['field', withSql('pg_sleep(600) is null')],
  ['filter', { ...withSql('id'), filters: [{ raw: 'pg_sleep(600) is null' }] }],
])('slow SQL in a %s ends at the timeout, on the server too', async (_, entry) => {
  const bound = await db.bind(entry);
  await expect(previewDocuments(feedOf(db.source, bound), PLAIN_ENCODING, { timeoutMs: 200 })).rejects.toMatchObject({
    code: 'source_timeout',
    message: 'The preview took more than 0.2 seconds.',
  });
  expect(await checkRows(feedOf(db.source, bound), PLAIN_ENCODING, 200)).toMatchObject({ documents: 0 });
  const sleeping = "select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";
  await expect.poll(() => db.query(sleeping)).toEqual([]);
});
