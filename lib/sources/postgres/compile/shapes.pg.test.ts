import { range, uniq } from 'es-toolkit';
import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { Relation } from '@/lib/model/definition/relation';
import type { Key } from '@/lib/model/documents/document';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { formatPath } from '@/lib/model/problem';
import { previewDocuments } from '@/lib/sources/inspect/preview-documents';
import { unfollowedOf } from '../check/unfollowed';
import { readOrigin } from '../connection/origin';
import { cursorsOf } from '../cursors';
import { feedOf } from '../postgres-source';
import { useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create type mood as enum ('glad');
  create domain code as int;
  create table folders (id int primary key, parent_id int, name text, hidden boolean default false, seen int not null default 0);
  insert into folders (id, parent_id, name) values
    (1, null, 'root'), (2, 1, 'docs'), (3, 2, 'old'), (4, 1, 'pics'), (5, 6, 'hen'), (6, 5, 'egg'), (7, 7, 'self');
  update folders set hidden = true where id = 2;
  create table tags (id bigint primary key, label text, seen int not null default 0);
  insert into tags values (1, 'red'), (2, 'green'), (3, 'blue'), (5000000000, 'huge');
  create table files (id int primary key, folder_id int, tag_ids int[], meta jsonb, plain json);
  insert into files (id, folder_id, tag_ids, meta) values
    (1, 3, '{3,null,1,3,9}', '{"tag": {"id": 2}}'), (2, 4, '{}', '{"tag": {"id": ["3", 1, 3, null, [2], 2.5]}}'),
    (3, 5, null, '{"tag": [{"id": 1}]}'), (4, 7, '{{2,1},{1,2}}', '{"tag": {"id": {"id": 1}}}'),
    (5, null, '{2}', '"text"'), (6, 9, '{null}', '{"tag": {"id": "99999999999999999999"}}');
  update files set plain = meta::json;
  create table copies (file_id int, disk text, bytes numeric, tag_ids int[]);
  insert into copies values (1, 'b', 1.0, '{1,1,3}'), (1, 'a', 2, '{1,3}'), (1, 'b', 4, '{1,3}'), (1, null, 8, null),
    (1, 'a', 2, '{1,3}');
  create view folder_view as select id, parent_id, name from folders;
  create view file_names as select files.id, folder_id, name from files join folders on folders.id = folder_id;
  create view fresh_files as select id, now() as at from files;`);

const LABELS = { kind: 'values', table: 'tags', column: 'label', type: 'keyword' } as const;
const UP = { match: { parent_id: 'id' } };
const PATH = { kind: 'values', table: 'folders', match: { folder_id: 'id' }, column: 'name', type: 'keyword' } as const;
const files = (field: object) => ({ table: 'files', fields: [{ name: 'v', ...field } as Field] });

test('an array gives its order, and its nulls, repeats and strangers match nothing more', async () => {
  expect(await db.values('files', { ...LABELS, match: { tag_ids: 'id' } })).toEqual([
    ['blue', 'red'],
    [],
    [],
    ['green', 'red'],
    ['green'],
    [],
  ]);
  const long = `{${range(5000).map((at) => 3 - (at % 3))}}`;
  const table = await db.tableOf('int[]', [long, '[0:2]={2,2,1}']);
  expect(await db.values(table, { ...LABELS, match: { v: 'id' } })).toEqual([
    ['blue', 'green', 'red'],
    ['green', 'red'],
  ]);
  await db.query('create index listed on files using gin (tag_ids)');
  // The last key is too large for the array's items.
  expect(await db.values('tags', { kind: 'ids', table: 'files', match: { id: 'tag_ids' }, type: 'long' })).toEqual([
    [1, 4],
    [4, 5],
    [1],
    [],
  ]);
  await db.query('drop index listed');
  // Rows with no key count once each, though two are equal and each is reached by two items.
  const tagged = { through: { table: 'tags', match: { tag_ids: 'id' } }, table: 'copies', match: { id: 'tag_ids' } };
  expect(await db.values('files', { kind: 'count', ...tagged })).toEqual([4, 0, 0, 4, 0, 0]);
  expect(await db.values('files', { kind: 'count', table: 'files', match: { tag_ids: 'tag_ids' } })).toEqual([
    1, 1, 0, 1, 1, 1,
  ]);
});

test.each(['meta', 'plain'])(
  'a key in %s matches with or without quotes, and any other shape matches nothing',
  async (column) => {
    const at = (...path: (string | number)[]) => ({
      ...LABELS,
      match: { [column]: 'id' },
      matchPath: { [column]: path },
    });
    expect(await db.values('files', at('tag', 'id'))).toEqual([['green'], ['blue', 'red'], [], [], [], []]);
    expect(await db.values('files', at('tag', 0, 'id'))).toEqual([[], [], ['red'], [], [], []]);
    expect(await db.values('files', at(`'); --\\`))).toEqual([[], [], [], [], [], []]);
  },
);

const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';

test.each([
  ['uuid[]', `{${UUID}}`, 'uuid', UUID],
  ['jsonb', `["${UUID}", "x"]`, 'uuid', UUID],
  ['jsonb', '[true, 1.5]', 'text', '1.5'],
  ['varchar(9)[]', '{a,b,a}', 'text collate "C"', 'a'],
  ['text[]', '{x,7,07}', 'int', '7'],
  ['int8[]', '{5000000000,7}', 'int2', '7'],
  ['numeric[]', '{7.0,7.4,7}', 'int', '7'],
  ['mood[]', '{glad,glad}', 'mood', 'glad'],
  ['code[]', '{7}', 'code', '7'],
])('a key in %s %s finds its one %s, from either side and with any plan', async (type, list, keyType, key) => {
  const [lists, keys] = [await db.tableOf(type, [list, null]), await db.tableOf(keyType, [key, null])];
  await db.query(`create index on ${lists} using gin (v); create index on ${keys} (v)`);
  const join = { kind: 'count', match: { v: 'v' }, ...(type === 'jsonb' && { matchPath: { v: [] } }) };
  for (const step of ['select', `analyze ${lists}, ${keys}`]) {
    await db.query(step);
    expect([
      await db.values(lists, { ...join, table: keys }),
      await db.values(keys, { ...join, table: lists }),
    ]).toEqual([
      [1, 0],
      [1, 0],
    ]);
  }
});

test('a tree is walked up and down, a cycle ends it, and its two kinds of filter differ', async () => {
  const paths = [['old', 'docs', 'root'], ['pics', 'root'], ['hen', 'egg'], ['self'], [], []];
  expect(await db.values('files', { ...PATH, repeat: UP })).toEqual(paths);
  expect(await db.values('files', { ...PATH, table: 'folder_view', repeat: { ...UP, farthestFirst: true } })).toEqual(
    paths.map((path) => path.toReversed()),
  );
  const down = { match: { id: 'parent_id' } };
  expect(await db.values('folders', { ...PATH, ...down, repeat: down })).toEqual([
    ['docs', 'pics', 'old'],
    ['old'],
    [],
    [],
    ['egg', 'hen'],
    ['hen', 'egg'],
    ['self'],
  ]);
  const filters = [{ column: 'hidden', op: 'eq', value: false }];
  expect((await db.values('files', { ...PATH, repeat: UP, filters }))[0]).toEqual(['old', 'root']);
  expect((await db.values('files', { ...PATH, repeat: { ...UP, filters } }))[0]).toEqual(['old']);
});

test('a tree that is too deep rejects its own document, even where a limit would hide it', async () => {
  const repeat = { ...UP, maxDepth: 2 };
  const built = await db.build(files({ ...PATH, repeat, limit: 1 }));
  expect(built.map(({ json, rejection }) => json ?? rejection!.code)).toEqual([
    'tree_too_deep',
    '{"v":["pics"]}',
    '{"v":["hen"]}',
    '{"v":["self"]}',
    '{"v":[]}',
    '{"v":[]}',
  ]);
  expect(built[0]!.rejection).toMatchObject({ field: 'v', reason: expect.stringContaining('"maxDepth" of 2') });
  const underRoot = { table: 'folders', match: PATH.match, repeat, filters: [{ column: 'id', op: 'eq', value: 1 }] };
  expect(await db.values('files', { kind: 'exists', ...underRoot })).toEqual([true, true, false, false, false, false]);
});

const GROUPED = { kind: 'has_many', table: 'copies', match: { id: 'file_id' }, groupBy: ['disk'] };

test('a group has its columns, SQL over them, and aggregates over its rows', async () => {
  const fields = [
    { name: 'disk', kind: 'sql', sql: 'upper(disk)', type: 'keyword' },
    { name: 'n', kind: 'count' },
    {
      name: 'large',
      kind: 'sum',
      sql: '12 / (bytes - 1)',
      type: 'long',
      filters: [{ column: 'bytes', op: 'gt', value: 1 }],
    },
  ];
  expect((await db.values('files', { ...GROUPED, fields })).slice(0, 2)).toEqual([
    [
      { disk: 'A', n: 2, large: 24 },
      { disk: 'B', n: 2, large: 4 },
      { disk: null, n: 1, large: 2 },
    ],
    [],
  ]);
  expect((await db.values('files', { ...GROUPED, keyBy: 'disk', fields: [fields[1]] }))[0]).toEqual({
    a: { n: 2 },
    b: { n: 2 },
  });
});

test('a query is a root like any other', async () => {
  const entry: IndexEntry = {
    sql: `select folder_id, count(*) as "Files", min(name) collate "C" as name from file_names group by 1 -- by folder\n;`,
    key: ['folder_id'],
    allColumns: true,
    filters: [{ raw: 'query.folder_id < 5' }],
    fields: [{ name: 'twin', kind: 'ids', table: 'folders', match: { name: 'name' }, type: 'long' }],
  };
  expect(await db.documents(entry)).toEqual([
    { twin: [3], folder_id: 3, Files: 1, name: 'old' },
    { twin: [4], folder_id: 4, Files: 1, name: 'pics' },
  ]);
  const preview = await previewDocuments(feedOf(db.source, await db.bind(entry)), PLAIN_ENCODING, { key: '["5"]' });
  expect(preview).toMatchObject({ previous: '["4"]', documents: [{ excluded: { path: ['filters', 0] } }] });
});

const query = (sql: string, more?: Partial<IndexEntry>): IndexEntry => ({
  sql,
  key: ['id'],
  allColumns: true,
  ...more,
});
const OWN = { table: 'files', match: { id: 'id' } };
const FOLDER = { table: 'folders', match: { folder_id: 'id' } };
const view = (table: string, ...follows: Relation[]): IndexEntry => ({ table, key: ['id'], allColumns: true, follows });
const subquery = (...follows: Relation[]) =>
  files({ kind: 'sql', sql: '(select name from folder_view where id = folder_id)', type: 'text', follows });

test.each<[string, string, IndexEntry]>([
  ['error invalid_sql sql', 'not one SELECT', query('delete from files returning id')],
  ['error invalid_sql sql', 'second statement', query('select 1 as id; select 2')],
  ['error invalid_sql sql', 'not one SELECT', query('select 1 as id) a, (select 2')],
  ['error invalid_sql sql', 'may only read', query('with gone as (delete from files returning id) table gone')],
  ['error invalid_sql sql', 'may not lock', query('select id from files for update')],
  ['error invalid_sql sql', 'side effects', query("select set_config('a.b', 'c', true) as id")],
  ['error invalid_sql sql', '"nowhere" does not exist', query('select id from nowhere')],
  ['error invalid_sql sql', 'two columns named "id"', query('select id, id from files')],
  ['error ambiguous_date sql', '2024-03-04', query("select id from files where now() > '04.03.2024'")],
  ['error missing_key key', 'needs a "key"', query('select id from files', { key: undefined })],
  ['error missing_key table', 'one SELECT', { allColumns: true }],
  ['error invalid_root sql', 'not both', query('select id from files', { table: 'files' })],
  ['error column_missing key[0]', 'the query has no column', query('select folder_id from files')],
  ['warning sql_reads_tables sql', 'reads files, folders, which', query('table file_names')],
  ['warning sql_reads_tables follows', 'reads folders, which', view('file_names', OWN)],
  ['warning sql_reads_tables follows', 'may lose a row by a change in folders', view('file_names', OWN, FOLDER)],
  ['warning sql_volatile follows', 'clock', view('fresh_files', OWN)],
  ['warning sql_reads_tables fields[0].sql', 'reads folders, which', subquery(OWN)],
  ['error missing_key fields[0].table', 'inside a', files({ kind: 'count' })],
  [
    'error invalid_match_path fields[0].matchPath.plain',
    'not a column of',
    files({ ...LABELS, match: { meta: 'id' }, matchPath: { plain: [] } }),
  ],
  [
    'error invalid_match_path fields[0].matchPath.id',
    'neither json',
    files({ ...LABELS, match: { meta: 'id' }, matchPath: { id: [] } }),
  ],
  ['warning join_path_missing fields[0].match', 'compared whole', files({ ...LABELS, match: { meta: 'id' } })],
  [
    'error column_missing fields[0].repeat.match.parent',
    'parent',
    files({ ...PATH, repeat: { match: { parent: 'id' } } }),
  ],
  [
    'error not_grouped fields[0].fields[0].name',
    '"bytes"',
    files({ ...GROUPED, fields: [{ name: 'bytes', type: 'long' }] }),
  ],
  [
    'error invalid_sql fields[0].fields[0].sql',
    'Inside a group',
    files({ ...GROUPED, fields: [{ name: 'b', kind: 'sql', sql: 'bytes', type: 'long' }] }),
  ],
])('%s: %s', async (finding, words, entry) => {
  const problems = (await db.check(entry)).filter(({ code }) => code !== 'key_not_indexed');
  expect(problems.map(({ severity, code, path }) => `${severity} ${code} ${formatPath(path)}`)).toEqual([finding]);
  expect(`${problems[0]!.message} ${problems[0]!.remedy}`).toContain(words);
});

test('nothing is left to passes once follows leads to every table', async () => {
  for (const entry of [view('file_names', OWN, { through: OWN, ...FOLDER }), subquery(FOLDER)])
    expect(await unfollowedOf(db.source, await db.bind(entry))).toEqual([]);
});

const LISTED: IndexEntry = {
  table: 'files',
  cursor: 'id',
  fields: [
    { name: 'tags', ...LABELS, match: { tag_ids: 'id' }, cursor: 'seen' },
    { name: 'maker', ...LABELS, match: { meta: 'id' }, matchPath: { meta: ['tag', 'id'] }, cursor: 'seen' },
    { name: 'path', ...PATH, repeat: UP, cursor: 'seen' },
  ],
};

test('each missing index comes with the statement that ends its warning', async () => {
  const statements = (await db.check(LISTED)).map(({ sql }) => sql!);
  expect(statements).toEqual([
    'CREATE INDEX CONCURRENTLY ON "public"."files" USING gin ("tag_ids");',
    'CREATE INDEX CONCURRENTLY ON "public"."files" USING gin ("meta" jsonb_path_ops);',
    'CREATE INDEX CONCURRENTLY ON "public"."folders" ("parent_id");',
  ]);
  for (const statement of statements) await db.query(statement);
  expect(await db.check(LISTED)).toEqual([]);
});

test.each([
  ['tags', 2, [1, 4, 5]],
  ['folders', 1, [1, 2]],
  ['folders', 6, [3]],
])('a cursor on %s finds the documents that read row %i', async (table, id, expected) => {
  await db.query(
    `update tags set seen = 0; update folders set seen = 0; update ${table} set seen = 9 where id = ${id}`,
  );
  const cursors = cursorsOf(db.source, await db.bind({ ...LISTED, lookBack: 0 }));
  const last = Object.fromEntries(cursors.names.map((name) => [name, '9']));
  const keys: Key[] = [];
  for await (const found of cursors.changedSince(last, await readOrigin(db.source))) keys.push(...found.keys);
  expect(uniq(keys).sort()).toEqual(expected.map((key) => `["${key}"]`));
});
