import { expect, test } from 'vitest';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { Filter } from '@/lib/model/definition/relation';
import { useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create extension citext;
  create type size as enum ('small', 'medium', 'large');
  create table items (
    id int primary key, name text, email citext, size size, big bigint, ratio real, cost money, made date,
    data jsonb, labels text[], gone boolean, gone_at timestamptz, gone_flag smallint, gone_word text);
  insert into items values
    (1, '50% off', 'Ann@Example.com', 'small', 9007199254740992, 0.1, 5, '2024-01-31', '"on"', '{a}', true, null, 0, 'no'),
    (2, 'it''s \\ "x"', null, 'large', 9007199254740993, 0.2, 15.5, '2024-02-01', '7', '{a,b}', false, now(), 1, 'Yes'),
    (3, null, null, null, null, null, null, null, null, null, null, now(), null, null);`);

const ids = async (entry: Partial<IndexEntry>) =>
  (await db.build({ table: 'items', allColumns: true, ...entry })).map(({ id }) => Number(id));

test.each<[Filter, number[]]>([
  [{ column: 'name', op: 'eq', value: 'it\'s \\ "x"' }, [2]],
  [{ column: 'name', op: 'eq', value: "' or true; --" }, []],
  [{ column: 'name', op: 'neq', value: '50% off' }, [2, 3]],
  [{ column: 'name', op: 'not_in', value: ['50% off'] }, [2, 3]],
  [{ column: 'name', op: 'like', value: '%\\%%' }, [1]],
  [{ column: 'name', op: 'ilike', value: 'IT_S%' }, [2]],
  [{ column: 'email', op: 'eq', value: 'ann@example.com' }, [1]],
  [{ column: 'size', op: 'gt', value: 'medium' }, [2]],
  [{ column: 'size', op: 'like', value: 'sm%' }, [1]],
  [{ column: 'big', op: 'eq', value: '9007199254740993' }, [2]],
  [{ column: 'id', op: 'lt', value: 2.5 }, [1, 2]],
  [{ column: 'id', op: 'between', value: [-1, '2'] }, [1, 2]],
  [{ column: 'id', op: 'in', value: [] }, []],
  [{ column: 'ratio', op: 'eq', value: 0.1 }, [1]],
  [{ column: 'cost', op: 'gte', value: 15.5 }, [2]],
  [{ column: 'made', op: 'lte', value: '2024-01-31' }, [1]],
  [{ column: 'data', op: 'in', value: ['on', 8] }, [1]],
  [{ column: 'data', op: 'gt', value: 6 }, [2]],
  [{ column: 'labels', op: 'eq', value: '{a,b}' }, [2]],
  [{ column: 'gone', op: 'neq', value: true }, [2, 3]],
  [{ not: { column: 'ratio', op: 'gt', value: 0.15 } }, [1, 3]],
  [{ any: [{ raw: "'b' = any(labels)" }, { column: 'name', op: 'is_null' }] }, [2, 3]],
])('the filter %j', async (filter, expected) => {
  expect(await ids({ filters: [filter] })).toEqual(expected);
});

test('an OR inside a raw filter does not reach the filters beside it', async () => {
  expect(
    await ids({ filters: [{ raw: 'id = 1 or id = 2 -- or more' }, { column: 'id', op: 'gt', value: 1 }] }),
  ).toEqual([2]);
});

const flag = (column: string): Partial<IndexEntry> => ({
  softDelete: { field: 'deleted' },
  fields: [{ name: 'deleted', column, type: 'boolean' }],
});

test.each<[string, Partial<IndexEntry>, number[]]>([
  ['a boolean that is true', { softDelete: { column: 'gone' } }, [2, 3]],
  ['another type that is not null', { softDelete: { column: 'gone_flag' } }, [3]],
  [
    'a marker whose "when" matches',
    { softDelete: { column: 'gone_at', when: [{ column: 'big', op: 'gt', value: 0 }] } },
    [1, 3],
  ],
  ['a number mapped as a boolean', flag('gone_flag'), [1, 3]],
  ['text mapped as a boolean', flag('gone_word'), [1, 3]],
  ['a field that allColumns adds', { softDelete: { field: 'gone_at' } }, [1]],
])('soft delete by %s', async (_, entry, expected) => {
  expect(await ids(entry)).toEqual(expected);
});
