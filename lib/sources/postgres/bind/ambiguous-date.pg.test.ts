import { expect, test } from 'vitest';
import type { Field } from '@/lib/model/definition/field';
import type { Filter } from '@/lib/model/definition/relation';
import { useDatabase } from '../testing/use-database';

const db = useDatabase(`
  create table events (id int primary key, day date, at timestamptz, span daterange, opens time, note text);
  insert into events values (1, '2024-03-04', '2024-03-04 10:00Z', '[2024-03-04,)', '10:00', '04.03.2024');`);

const ID: Field = { name: 'id', type: 'integer' };
const filtered = (filter: Filter) => ({ table: 'events', filters: [filter], fields: [ID] });
const day = (value: string | number): Filter => ({ column: 'day', op: 'eq', value });
const EITHER = 'Write 2024-03-04 if the day comes first, or 2024-04-03 if the month does.';
const ISO = 'Write it as YYYY-MM-DD, such as 2024-03-04.';

test.each<[Filter, string]>([
  [day('04.03.2024'), EITHER],
  [day('4/3/2024'), EITHER],
  [day('Monday 04-03-2024'), EITHER],
  [day('25.03.2024'), 'Write it year first, as 2024-03-25.'],
  [day('12-03-04'), ISO],
  [day('4 Mar 24'), ISO],
  [day(240304), ISO],
  [{ column: 'at', op: 'between', value: ['2024-01-01', '04.03.2024 10:00'] }, EITHER],
  [{ column: 'span', op: 'eq', value: '[04.03.2024,)' }, EITHER],
  [{ not: { column: 'day', op: 'in', value: ['2024-01-01', '04.03.2024'] } }, EITHER],
  [{ raw: "day > '04.03.2024'" }, EITHER],
  [{ raw: "at > timestamp '04/03/2024 10:00'" }, EITHER],
])('the filter %j is refused, with the form to use', async (filter, remedy) => {
  expect((await db.bind(filtered(filter))).problems).toMatchObject([
    { severity: 'error', code: 'ambiguous_date', remedy },
  ]);
});

test.each<Filter>([
  ...['2024-03-04', '2024/3/4', '4 March 2024', 'Mar 4, 2024', 20240304].map(day),
  { column: 'day', op: 'between', value: ['03/03/2024', '03/25/2024'] },
  { column: 'day', op: 'between', value: ['-infinity', 'today'] },
  { column: 'at', op: 'eq', value: '2024-03-04T11:00:00.000+01:00' },
  { column: 'at', op: 'lt', value: 'yesterday 10:00' },
  { column: 'opens', op: 'eq', value: '10:00' },
  { column: 'note', op: 'eq', value: '04.03.2024' },
  { raw: "note = '04.03.2024' and day = to_date('04.03.2024', 'DD.MM.YYYY')" },
])('the filter %j has one meaning, and finds the row', async (filter) => {
  expect(await db.documents(filtered(filter))).toEqual([{ id: 1 }]);
});

test.each<Field>([
  { name: 'since', kind: 'constant', value: '04.03.2024', type: 'date' },
  { name: 'at', type: 'timestamp', default: '04.03.2024' },
])('so is the field %j', async (field) => {
  expect(await db.check({ table: 'events', fields: [field] })).toMatchObject([{ severity: 'error', remedy: EITHER }]);
});

test('the latest of some dates in text is not taken from one that is ambiguous', async () => {
  const latest: Field = {
    name: 'latest',
    kind: 'max',
    table: 'events',
    match: { id: 'id' },
    column: 'note',
    type: 'date',
  };
  expect(await db.build({ table: 'events', fields: [latest] })).toMatchObject([
    { rejection: { field: 'latest', reason: expect.stringContaining('not ISO 8601: 04.03.2024') } },
  ]);
});

test('a fraction is not compared with text, since its trailing zeros are gone', async () => {
  expect(await db.check(filtered({ column: 'note', op: 'eq', value: 1.1 }))).toMatchObject([
    { code: 'invalid_filter', remedy: 'Put the value in quotes.' },
  ]);
});
