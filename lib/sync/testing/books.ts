import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { eventually } from './eventually';
import type { Rig } from './rig';
import type { Scene, SceneOptions } from './scene';

export const BOOKS_SQL = `
  create table authors (id int primary key, name text);
  create table books (
    id int primary key, author_id int references authors on delete set null, title text, views int default 0,
    deleted_at timestamptz, updated_at timestamptz not null default '2020-01-01');
  create table chapters (
    id int primary key, book_id int references books on delete cascade on update cascade, title text,
    updated_at timestamptz not null default '2020-01-01');
  create table notes (id int primary key, chapter_id int references chapters on delete cascade, body text);
  create table tags (id int primary key, label text);
  create table book_tags (
    book_id int references books on delete cascade on update cascade, tag_id int references tags on delete cascade,
    primary key (book_id, tag_id));
  create index on books (author_id);
  create index on chapters (book_id);
  insert into authors values (1, 'First'), (2, 'Second');
  insert into books (id, author_id, title) values (1, 1, 'Rivers'), (2, 1, 'Hills'), (3, 2, 'Stars');
  insert into chapters (id, book_id, title) values (1, 1, 'Springs'), (2, 1, 'Deltas'), (3, 2, 'Slopes');
  insert into notes values (1, 1, 'cold'), (2, 1, 'clear'), (3, 3, 'steep');
  insert into tags values (1, 'nature'), (2, 'night');
  insert into book_tags values (1, 1), (2, 1), (3, 1), (3, 2);`;

export const FOLLOWABLE_BOOKS_SQL = `${BOOKS_SQL}
  alter table chapters replica identity full;
  alter table notes replica identity full;`;

export const BOOKS: IndexEntry & Required<Pick<IndexEntry, 'fields'>> = {
  name: 'books',
  table: 'books',
  softDelete: { column: 'deleted_at' },
  filters: [{ column: 'title', op: 'neq', value: 'Hidden' }],
  fields: [
    { name: 'id', type: 'long' },
    { name: 'title', type: 'text' },
    {
      name: 'author',
      kind: 'belongs_to',
      table: 'authors',
      match: { author_id: 'id' },
      fields: [{ name: 'name', type: 'text' }],
    },
    {
      name: 'chapters',
      kind: 'has_many',
      table: 'chapters',
      match: { id: 'book_id' },
      limit: 3,
      fields: [
        { name: 'title', type: 'text' },
        { name: 'notes', kind: 'values', table: 'notes', match: { id: 'chapter_id' }, column: 'body', type: 'text' },
      ],
    },
    {
      name: 'tags',
      kind: 'values',
      through: { table: 'book_tags', match: { id: 'book_id' } },
      table: 'tags',
      match: { tag_id: 'id' },
      column: 'label',
      type: 'keyword',
    },
  ],
};

/** The documents of `BOOKS`, from SQL that owes nothing to the compiler. */
const EXPECTED = `
  select b.id, b.title, (select json_build_object('name', name) from authors where id = b.author_id) as author,
    to_json(array(
      select json_build_object('title', c.title, 'notes', array(select body from notes where chapter_id = c.id order by id))
      from chapters c where book_id = b.id order by c.id limit 3)) as chapters,
    array(select label from tags where id in (select tag_id from book_tags where book_id = b.id) order by id) as tags
  from books b where deleted_at is null and title is distinct from 'Hidden' order by b.id`;

/** Waits until a search finds exactly what the query gives. */
export async function expectIndexed(scene: Scene, query = EXPECTED, entry?: string) {
  const expected = await scene.query(query);
  await eventually(() => scene.documents(entry)).toEqual(expected);
}

/** Changes show in searches without the usual second's delay. */
export const PROMPT = { refreshInterval: '100ms', replicas: 0 };

export function booksScene(rig: Rig, options?: Partial<SceneOptions>) {
  return rig.scene({ sql: FOLLOWABLE_BOOKS_SQL, indexes: [BOOKS], destination: PROMPT, ...options });
}
