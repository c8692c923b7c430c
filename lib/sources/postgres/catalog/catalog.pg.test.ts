import { expect, test } from 'vitest';
import { useDatabase } from '../testing/use-database';
import { describeTables } from './describe-tables';
import { listTables } from './list-tables';

const db = useDatabase(`
  create schema "a.b"; create schema indexloom; create table indexloom.runs ();
  create table "a.b".halls (seat int, hall int, primary key (hall, seat));
  create table tickets (
    id int primary key, h int, s int not null, code varchar(9), twice int generated always as (s * 2) stored,
    constraint placed foreign key (h, s) references "a.b".halls (hall, seat)) partition by hash (id);
  create table tickets_0 partition of tickets for values with (modulus 1, remainder 0);
  create unique index on tickets (code, id) include (h);
  create index on tickets (lower(code)); create index on tickets (h) where s > 0;
  insert into tickets (id, s) values (1, 1), (2, 2); analyze tickets_0;
  create view sold as select 1; create materialized view totals as select 1;`);

test("the list has each kind of root, but neither partitions nor Indexloom's own tables", async () => {
  expect(await listTables(db.source)).toMatchObject([
    { schema: 'public', table: 'sold', kind: 'view', rows: null },
    { table: 'tickets', kind: 'partitioned', rows: 2 },
    { table: 'totals', kind: 'materialized_view' },
    { schema: 'a.b', table: 'halls', kind: 'table' },
  ]);
});

test('a table has its keys in order, only the indexes that serve any row, and each foreign key once', async () => {
  const names = [
    { schema: 'a.b', table: 'halls' },
    { schema: 'public', table: 'tickets' },
    { schema: 'public', table: 'Tickets' },
  ];
  const foreignKeys = [
    { name: 'placed', from: { ...names[1], columns: ['h', 's'] }, to: { ...names[0], columns: ['hall', 'seat'] } },
  ];
  expect(await describeTables(db.source, names)).toMatchObject([
    { primaryKey: ['hall', 'seat'], foreignKeys },
    {
      foreignKeys,
      indexes: [
        { columns: ['id'], unique: true },
        { columns: ['code', 'id'], unique: true },
      ],
      columns: [
        { name: 'id', nullable: false },
        { name: 'h', nullable: true },
        { name: 's', nullable: false },
        { name: 'code', type: { display: 'character varying(9)', cast: 'character varying', base: 'varchar' } },
        { name: 'twice', generatedFrom: ['s'] },
      ],
    },
  ]);
});
