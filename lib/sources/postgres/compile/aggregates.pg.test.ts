import { expect, test } from 'vitest';
import { useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create type size as enum ('small', 'large');
  create type pair as (n int, s text);
  create table shops (id int primary key); insert into shops values (1), (2);
  create table sales (
    shop_id int, number int, big bigint, ratio float8, cost money, at timestamptz, size size, paid boolean,
    code uuid, digits text, data jsonb, labels text[], primary key (shop_id, number));
  insert into sales values
    (1, 1, 9223372036854775807, 0.1, 1.25, '2024-01-02Z', 'large', true, null, '9', '3', '{b,NULL,a}'),
    (1, 2, 9223372036854775807, 0.2, 2.50, '2024-01-01Z', 'small', false, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '10', '20', '{A}'),
    (1, 4, null, null, null, null, null, null, null, null, null, null);`);

// The second shop has no sales.
test.each<[object, string, string]>([
  [{ kind: 'sum', column: 'big' }, '18446744073709551614', 'null'],
  [{ kind: 'sum', column: 'big', type: 'long' }, 'cast_failed', 'null'],
  [{ kind: 'sum', column: 'ratio', type: 'double', default: 0 }, '0.3', '0'],
  [{ kind: 'sum', column: 'cost' }, '3.75', 'null'],
  [{ kind: 'sum', sql: 'cost * number', type: 'decimal', scale: 1 }, '6.3', 'null'],
  [{ kind: 'sum', column: 'paid', type: 'integer' }, '1', 'null'],
  [{ kind: 'avg', column: 'number' }, '2.3333333333333335', 'null'],
  [{ kind: 'avg', column: 'number', scale: 1, required: true }, '2.3', 'required_null'],
  [{ kind: 'min', column: 'at', type: 'timestamp' }, '"2024-01-01T00:00:00+00:00"', 'null'],
  [{ kind: 'max', column: 'at', type: 'date', format: 'unix', default: '1970-01-02' }, '1704153600', '86400'],
  [{ kind: 'max', column: 'size', type: 'enum' }, '"large"', 'null'],
  [{ kind: 'min', column: 'paid', type: 'boolean' }, 'false', 'null'],
  [{ kind: 'max', column: 'code', type: 'uuid' }, '"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"', 'null'],
  [{ kind: 'max', column: 'cost', type: 'decimal' }, '2.50', 'null'],
  [{ kind: 'max', column: 'digits', type: 'keyword' }, '"9"', 'null'],
  [{ kind: 'max', column: 'digits', type: 'integer' }, '10', 'null'],
  [{ kind: 'max', column: 'data', type: 'integer' }, '20', 'null'],
  [{ kind: 'ids', type: 'keyword' }, '["1_1","1_2","1_4"]', '[]'],
  [{ kind: 'values', column: 'labels', type: 'keyword' }, '["b","a","A"]', '[]'],
  [{ kind: 'values', column: 'labels', type: 'keyword', transforms: ['lowercase'], distinct: true }, '["b","a"]', '[]'],
  [
    { kind: 'values', column: 'ratio', type: 'double', orderBy: [{ column: 'at', nulls: 'first' }], limit: 1 },
    '[0.2]',
    '[]',
  ],
  [{ kind: 'values', sql: 'array[(number, digits)::pair]', type: 'json', limit: 1 }, '[{"n": 1, "s": "9"}]', '[]'],
  [{ kind: 'value', column: 'size', type: 'enum', orderBy: [{ column: 'at', direction: 'desc' }] }, '"large"', 'null'],
  [
    {
      kind: 'value',
      column: 'size',
      type: 'enum',
      orderBy: [{ column: 'number', direction: 'desc' }],
      default: 'none',
    },
    '"none"',
    '"none"',
  ],
])('%j', async (field, ...expected) => {
  const fields = [{ name: 'v', table: 'sales', match: { id: 'shop_id' }, ...field } as never];
  const built = await db.build({ table: 'shops', fields });
  expect(built.map(({ json, rejection }) => json?.slice('{"v":'.length, -1) ?? rejection!.code)).toEqual(expected);
});
