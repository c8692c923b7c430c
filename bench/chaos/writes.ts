import { setTimeout as sleep } from 'node:timers/promises';
import type { TestDatabase } from '@/lib/local/testing';
import type { Random } from '@/lib/sources/postgres/testing/random';
import { ROWS } from './library';

const PAUSE_MS = 40;

function randomStatement(random: Random): string {
  // A tenth of the ids name no row at first, which leaves room for inserts.
  const id = (table: keyof typeof ROWS): number => random.int(1, Math.round(ROWS[table] * 1.1));
  const text = `'text ${random.int(0, 1e9)}'`;
  const book = id('books');
  const someBook = `(select min(id) from books where id >= ${random.int(1, ROWS.books / 2)})`;
  const choices = [
    `update books set title = ${text} where id = ${book}`,
    `update books set title = ${text} where id between ${book} and ${book + 20}`,
    `update books set author_id = (select id from authors where id = ${id('authors')}) where id = ${book}`,
    `update books set draft = not draft where id = ${book}`,
    `update books set deleted_at = case when deleted_at is null then now() end where id = ${book}`,
    `update books set id = ${book} where id = ${id('books')} and not exists (select from books where id = ${book})`,
    `insert into books (id, title) values (${book}, ${text}) on conflict (id) do update set draft = false, deleted_at = null`,
    `delete from books where id = ${book}`,
    `delete from books where id = ${book}; insert into books (id, title) values (${book}, ${text})`,
    `insert into authors values (${id('authors')}, ${text}) on conflict (id) do update set name = excluded.name`,
    `delete from authors where id = ${id('authors')}`,
    `update chapters set book_id = ${someBook} where id = ${id('chapters')}`,
    `update chapters set position = ${random.int(0, 9)}, title = ${text} where id = ${id('chapters')}`,
    `insert into chapters values (${id('chapters')}, ${someBook}, ${random.int(0, 9)}, ${text}) on conflict do nothing`,
    `delete from chapters where id = ${id('chapters')}`,
    `insert into notes select ${id('notes')}, id, ${text} from chapters where id = ${id('chapters')}
       on conflict (id) do update set chapter_id = excluded.chapter_id`,
    `update notes set body = ${text} where id = ${id('notes')}`,
    `delete from notes where id = ${id('notes')}`,
    `update tags set label = ${text} where id = ${id('tags')}`,
    `insert into book_tags values (${someBook}, ${random.int(1, ROWS.tags)}) on conflict do nothing`,
    `delete from book_tags where book_id = ${book}`,
  ];
  return random.pick(choices);
}

/** Writes random transactions, a few of which roll back, until `stop` aborts. Resolves to the number committed. */
export async function writeUntil(stop: AbortSignal, source: TestDatabase, random: Random): Promise<number> {
  let committed = 0;
  while (!stop.aborted) {
    const statements = random.times(1, 3, () => randomStatement(random));
    const rollsBack = random.chance(0.05);
    // A failure is the source restarting. Whether that write landed does not matter, as the source is the judge.
    await source.query(`begin; ${statements.join('; ')}; ${rollsBack ? 'rollback' : 'commit'}`).then(
      () => (committed += rollsBack ? 0 : 1),
      () => undefined,
    );
    await sleep(PAUSE_MS);
  }
  return committed;
}
