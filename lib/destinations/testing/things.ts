import type { IndexEntry } from '@/lib/model/definition/pipeline';

/** A table for tests of whole runs. Row n has the title `thing n`. */
export function thingsSql(rows: number): string {
  return `create table things (id int primary key, title text);
    insert into things select n, 'thing ' || n from generate_series(1, ${rows}) n; analyze things;`;
}

export const THINGS = {
  name: 'things',
  table: 'things',
  fields: [
    { name: 'id', type: 'long' },
    { name: 'title', type: 'text' },
  ],
} satisfies IndexEntry;
