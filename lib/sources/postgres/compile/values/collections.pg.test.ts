import { expect, test } from 'vitest';
import { SPARSE, useDatabase } from '@/lib/sources/postgres/testing/use-database';

const db = useDatabase('create extension hstore');

const FAILED = 'cast_failed';
const VECTOR = { type: 'vector', dimensions: 2 };

test.each<[string, object, (string | null)[], string[]]>([
  [
    'text[]',
    { type: 'keyword', array: true },
    ['{NULL,"NULL","a,b",""}', '{}', null],
    ['[null,"NULL","a,b",""]', '[]', 'null'],
  ],
  [
    'text[]',
    { type: 'keyword', array: true },
    ['{{a,%s},{NULL,d}}', '[5:6]={x,y}'],
    ['[["a","%s"],[null,"d"]]', '["x","y"]'],
  ],
  ['text[]', { type: 'integer', array: true }, ['{1,2}', '{1,x}'], ['[1,2]', FAILED]],
  ['int[]', { type: 'json' }, ['{1,NULL}'], ['[1,null]']],
  ['int', { type: 'integer', array: true }, ['1', null], ['[1]', 'null']],
  ['jsonb', { type: 'keyword', array: true }, ['["a", 1, null]', 'null', '"a"'], ['["a","1",null]', 'null', FAILED]],
  [
    'jsonb',
    { type: 'map', values: 'integer' },
    ['{"b": "2", "aa": 1, "c": null}', '{}', '{"a": "x"}', '[]'],
    ['{"aa":1,"b":2,"c":null}', '{}', FAILED, FAILED],
  ],
  ['jsonb', { type: 'map', values: 'date', format: 'unix' }, ['{"from": "1970-01-02"}'], ['{"from":86400}']],
  ['hstore', { type: 'map', values: 'keyword' }, ['a=>NULL, b=>"NULL"'], ['{"a":null,"b":"NULL"}']],
  ['float8[]', VECTOR, ['{0.5,-1}', null, '{1}', '{1,NULL}', '{1,NaN}'], ['[0.5,-1]', 'null', FAILED, FAILED, FAILED]],
  ['jsonb', VECTOR, ['[1, 0.25]', 'null', '{}', '[1, "x"]'], ['[1,0.25]', 'null', FAILED, FAILED]],
  ['text', VECTOR, ['[1,2]', null], ['[1,2]', 'null']],
])('%s as %j', async (type, field, values, expected) => {
  expect(await db.convert(type, values, field)).toEqual(expected);
});

test('where nulls are left out, they are left out at every depth', async () => {
  const table = await db.tableOf('text', [null]);
  const empty = { name: 'v', type: 'text' } as const;
  const [built] = await db.build(
    {
      table,
      fields: [
        empty,
        { name: 'object', kind: 'object', fields: [empty] },
        { name: 'rows', kind: 'has_many', table, match: { id: 'id' }, fields: [empty, { name: 'id', type: 'long' }] },
        { name: 'array', kind: 'sql', sql: "array[v, 'a']", type: 'text', array: true },
        { name: 'json', kind: 'constant', value: { a: [{ b: null }] } },
        { name: 'map', kind: 'constant', value: { a: null, b: 1 }, type: 'map', values: 'long' },
      ],
    },
    SPARSE,
  );
  expect(built!.json).toBe('{"object":{},"rows":[{"id":1}],"array":["a"],"json":{"a": [{}]},"map":{"b":1}}');
});
