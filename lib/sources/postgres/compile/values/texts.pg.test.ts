import { expect, test } from 'vitest';
import { databaseUrl, withClient } from '@/lib/local/with-client';
import type { Field } from '@/lib/model/definition/field';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import { collect, sourceAt, SPARSE, useDatabase } from '@/lib/sources/postgres/testing/use-database';

const db = useDatabase();

const AWKWARD = [
  'two\nlines\r\n',
  'back\\slash \\n \\N',
  '\ttab',
  '\u0001\u001f\u007f',
  '😀 \u2028 é',
  '"quoted"',
  '\\.',
  '',
];
const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';

test('text is unchanged and on one line, in a column, an array and a relation', async () => {
  const table = await db.tableOf('text', AWKWARD);
  const built = await db.build({
    table,
    fields: [
      { name: 'v', type: 'text' },
      { name: 'array', kind: 'sql', sql: 'array[v]', type: 'text', array: true },
      { name: 'rows', kind: 'has_many', table, match: { id: 'id' }, fields: [{ name: 'v', type: 'text' }] },
    ],
  });
  expect(built.map(({ json }) => json)).toEqual(AWKWARD.map((v) => JSON.stringify({ v, array: [v], rows: [{ v }] })));
});

test('a pretty-printed json column becomes one line, and the text inside it is unchanged', async () => {
  const pretty = '\n{\r\n\t"a": "two\\nlines,   spaced",\n  "b": [\n    1.10,\n    null\n  ],\n  "c": null\n}\n';
  expect(await db.convert('json', [pretty, ' null\n'], { type: 'json' })).toEqual([
    '{"a": "two\\nlines,   spaced","b": [1.10,null],"c": null}',
    'null',
  ]);
  expect(await db.convert('json', [pretty], { type: 'json' }, SPARSE)).toEqual([
    '{"a":"two\\nlines,   spaced","b":[1.10,null]}',
  ]);
  expect(await db.convert('text', ['[\n1\n]', '{oops'], { type: 'json' })).toEqual(['[1]', 'value_error']);
});

test.each<[string, object, (string | null)[], string[]]>([
  [
    'jsonb',
    { type: 'text' },
    ['"plain"', '12.50', 'true', 'null', '{"a": 1}'],
    ['"plain"', '"12.50"', '"true"', 'null', String.raw`"{\"a\": 1}"`],
  ],
  ['bigint', { type: 'keyword' }, ['9007199254740993'], ['"9007199254740993"']],
  ['char(5)', { type: 'keyword' }, ['ab'], ['"ab"']],
  ['text', { type: 'text', transforms: ['trim'] }, [' \t\r\n vivid v \n'], ['"vivid v"']],
  ['text collate "C"', { type: 'text', transforms: ['trim', 'lowercase'] }, [' ÀÉ Ж '], ['"àé ж"']],
  ['text[]', { type: 'keyword', array: true, transforms: ['uppercase'] }, ['{größe,NULL}'], ['["GRÖSSE",null]']],
  ['uuid', { type: 'uuid' }, [UUID], [`"${UUID}"`]],
  ['text', { type: 'uuid' }, [UUID.toUpperCase().replaceAll('-', ''), 'nope'], [`"${UUID}"`, 'cast_failed']],
  [
    'bytea',
    { type: 'binary' },
    ['\\x00ff10', '\\x', `\\x${'00'.repeat(90)}`],
    ['"AP8Q"', '""', `"${'A'.repeat(120)}"`],
  ],
  ['text', { type: 'binary' }, ['é'], ['"w6k="']],
])('%s as %j', async (type, field, values, expected) => {
  expect(await db.convert(type, values, field)).toEqual(expected);
});

test('a database in another encoding and the C locale gives the same UTF-8', async () => {
  const name = `${db.database.name}_latin`;
  await db.query(`create database ${name} template template0 encoding 'LATIN1' locale 'C'`);
  const url = databaseUrl(db.database.url, name);
  const source = sourceAt(url);
  try {
    await withClient(url, (client) => client.query("create table words as select 'größe é' as word"));
    const fields: Field[] = [{ name: 'word', type: 'text', transforms: ['uppercase'] }];
    const bound = await bindEntry(source, { table: 'words', key: ['word'], fields });
    expect(await collect(source, bound, PLAIN_ENCODING, {})).toMatchObject([
      { id: 'größe é', json: '{"word":"GRÖSSE É"}' },
    ]);
  } finally {
    await source.close();
    await db.query(`drop database ${name} with (force)`);
  }
});
