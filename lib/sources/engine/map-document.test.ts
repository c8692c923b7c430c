import { expect, test } from 'vitest';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { exclusionOf } from './filters';
import { documentMapper } from './map-document';
import { membersOf } from './raw-json';
import { RowFile } from './row-file';

function mapped(json: string, field: object, encoding = {}) {
  const entry = { key: ['_id'], fields: [{ name: 'v', ...field }] };
  const map = documentMapper(entry, { ...PLAIN_ENCODING, ...encoding }, () => ({
    lonFirst: true,
    inMilliseconds: false,
  }));
  const built = map({ key: '["1"]', id: '1', body: '', members: membersOf(`{ "x\\"": "a,\\\\", "v" : ${json} }`) });
  return built.reason ?? built.body.toString().slice('{"v":'.length, -1);
}

test.each([
  ['123456789012345678901234567890.10', { type: 'decimal' }, '123456789012345678901234567890.10'],
  ['12345678901234567.895', { type: 'decimal', scale: 2 }, '12345678901234567.90'],
  ['" 007 "', { type: 'integer' }, '7'],
  ['2.5', { type: 'short' }, '3'],
  ['40000', { type: 'short' }, '"v" holds 40000, which is not within the range of 16 bits.'],
  ['"many"', { type: 'long' }, '"v" holds "many", which is not an integer.'],
  ['[1, null, "2"]', { type: 'long' }, '[1,null,2]'],
  ['"a"', { type: 'keyword', array: true }, '["a"]'],
  ['12', { type: 'text' }, '"12"'],
  ['"No"', { type: 'boolean' }, 'false'],
  ['"2024-03-10T23:30:00.123456+01:00"', { type: 'timestamp' }, '"2024-03-10T23:30:00.123456+01:00"'],
  ['"2024-03-10 23:30"', { type: 'timestamp', format: 'unix' }, '1710113400'],
  ['1710113400', { type: 'date' }, '"2024-03-10"'],
  ['"2024-02-30"', { type: 'date' }, '"v" holds "2024-02-30", which is not an ISO 8601 date.'],
  ['[{"a":{"b":1}},{"a":{"b":[2,3]}},{}]', { column: 'v.a.b', type: 'long', array: true }, '[1,2,3]'],
  ['{"a.b":4}', { column: 'v.a.b', type: 'long' }, '4'],
  ['null', { type: 'long', required: true }, '"v" is required, but is null.'],
  ['[1,2]', { type: 'vector', dimensions: 3 }, '"v" holds [1,2], which is not a vector of 3 numbers.'],
  ['{"a":"1"}', { type: 'map', values: 'long' }, '{"a":1}'],
  ...['[2,1]', '"1,2"', '"POINT (2 1)"', '{"lat":1,"lng":2}'].map((json) => [
    json,
    { kind: 'geo', column: 'v' },
    '{"lat":1,"lon":2}',
  ]),
])('%s as %j is %s', (json, field, expected) => expect(mapped(json, field)).toBe(expected));

test('nulls are left out for an engine that takes none', () => {
  expect(mapped('{"a":null,"b":{"c":null,"d":1.50}}', { type: 'json' }, { nulls: 'omit' })).toBe('{"b":{"d":1.50}}');
});

test.each([
  [{ column: 'big', op: 'eq', value: '9007199254740992' }, false],
  [{ column: 'big', op: 'gt', value: '9007199254740992' }, true],
  [{ column: 'tags', op: 'in', value: ['b', 'z'] }, true],
  [{ column: 'tags', op: 'neq', value: 'b' }, false],
  [{ column: 'none', op: 'neq', value: 'b' }, false],
  [{ column: 'none', op: 'not_in', value: ['b'] }, true],
  [{ column: 'at', op: 'between', value: ['2024-01-01', '2024-01-01T00:30Z'] }, true],
  [{ column: 'name', op: 'ilike', value: '5_\\% O%f' }, true],
  [{ column: 'name', op: 'like', value: '%o%o%' }, false],
  [{ not: { any: [{ column: 'on', op: 'eq', value: true }] } }, false],
])('the filter %j gives %s', (filter, passes) => {
  const members = membersOf(
    '{"big":9007199254740993,"tags":["a","b"],"at":"2024-01-01T01:15:00+01:00","name":"50% off","on":true}',
  );
  expect(exclusionOf({ filters: [filter] })(members) === undefined).toBe(passes);
});

test('rows on disk are found by key', () => {
  const file = new RowFile();
  for (let at = 0; at < 5000; at += 1) file.add(`["${at}"]`, `é${at}`, `{"n":\n${at}}`);
  expect([file.get('["0"]'), file.get('["4999"]')?.id, file.get('["5000"]')]).toEqual([
    { id: 'é0', body: '{"n":\n0}' },
    'é4999',
    undefined,
  ]);
  file.close();
});
