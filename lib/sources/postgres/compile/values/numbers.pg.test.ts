import { expect, test } from 'vitest';
import { SPARSE, useDatabase } from '@/lib/sources/postgres/testing/use-database';

const db = useDatabase();

const FAILED = 'cast_failed';
const NOT_FINITE = ['NaN', 'Infinity', '-Infinity'];
const LONG = '12345678901234567890123456789.123456789012345678900';

test.each<[string, object, (string | null)[], string[]]>([
  [
    'bigint',
    { type: 'long' },
    ['9007199254740993', '-9223372036854775808'],
    ['9007199254740993', '-9223372036854775808'],
  ],
  ['numeric', { type: 'decimal' }, [LONG, '1e-30', null], [LONG, `0.${'0'.repeat(29)}1`, 'null']],
  ['numeric', { type: 'decimal', scale: 2 }, ['1.005', '-1.005', '3'], ['1.01', '-1.01', '3.00']],
  ['int', { type: 'decimal', scale: 1 }, ['3'], ['3.0']],
  ['float8', { type: 'decimal' }, ['0.30000000000000004'], ['0.30000000000000004']],
  ['float8', { type: 'double' }, ['0.1', '1e300', '5e-324'], ['0.1', '1e+300', '5e-324']],
  ['real', { type: 'double' }, ['0.1'], ['0.1']],
  ['float8', { type: 'float' }, ['0.123456789', '1e-300', '1e300'], ['0.12345679', '0', FAILED]],
  ['numeric', { type: 'double' }, ['1.5', '1e400'], ['1.5', FAILED]],
  ['money', { type: 'decimal' }, ['1234.50', '-0.01'], ['1234.50', '-0.01']],
  ['money', { type: 'keyword' }, ['1234.50'], ['"1234.50"']],
  ['int', { type: 'short' }, ['32767', '-32768', '32768'], ['32767', '-32768', FAILED]],
  ['bigint', { type: 'integer' }, ['2147483647', '2147483648'], ['2147483647', FAILED]],
  ['numeric', { type: 'long' }, ['2.5', '-0.4', '9223372036854775807.5'], ['3', '0', FAILED]],
  ['oid', { type: 'long' }, ['4294967295'], ['4294967295']],
  ['boolean', { type: 'integer' }, ['t', 'f'], ['1', '0']],
  [
    'text',
    { type: 'long' },
    [' +12 ', '9007199254740993', '1.5', '', '12x'],
    ['12', '9007199254740993', FAILED, FAILED, FAILED],
  ],
  ['text', { type: 'decimal' }, ['.5', '1e3', 'NaN', '1,5', '0x10'], ['0.5', '1000', 'null', FAILED, FAILED]],
  ['jsonb', { type: 'long' }, ['7', '"8"', '2.0', 'null', '[1]'], ['7', '8', '2', 'null', FAILED]],
  ['int', { type: 'boolean' }, ['0', '1', '-3', null], ['false', 'true', 'true', 'null']],
  ['text', { type: 'boolean' }, ['YES', ' off ', '1', 'maybe'], ['true', 'false', 'true', FAILED]],
  ['jsonb', { type: 'boolean' }, ['true', '"false"', '{}'], ['true', 'false', FAILED]],
])('%s as %j', async (type, field, values, expected) => {
  expect(await db.convert(type, values, field)).toEqual(expected);
});

test.each(['float8', 'real', 'numeric'])('NaN and infinity in a %s are null, as any type', async (column) => {
  for (const type of ['double', 'float', 'decimal', 'long', 'boolean', 'keyword', 'json']) {
    expect(await db.convert(column, NOT_FINITE, { type }), type).toEqual(['null', 'null', 'null']);
  }
  const list = [`{1.5,${NOT_FINITE}}`];
  expect(await db.convert(`${column}[]`, list, { type: 'double', array: true })).toEqual(['[1.5,null,null,null]']);
  expect(await db.convert(`${column}[]`, list, { type: 'double', array: true }, SPARSE)).toEqual(['[1.5]']);
});

test('long numbers inside JSON keep their digits', async () => {
  const json = `{"a": 9007199254740993, "b": [${LONG}]}`;
  for (const type of ['json', 'jsonb']) expect(await db.convert(type, [json], { type: 'json' })).toEqual([json]);
  expect(await db.convert('jsonb', ['{"a": 9007199254740993}'], { type: 'map', values: 'long' })).toEqual([
    '{"a":9007199254740993}',
  ]);
});
