// The chaos workload: its tables, its mapping, and its documents as hand-written SQL builds them.
import type { IndexEntry } from '@/lib/model/definition/pipeline';

/** Many more rows than a round writes to, so that a later write seldom hides a lost one. */
export const ROWS = { authors: 1_000, tags: 600, books: 3_000, chapters: 9_000, notes: 6_000 };

export const SCHEMA = `
  create table authors (id int primary key, name text not null);
  create table tags (id int primary key, label text not null);
  create table books (id int primary key, author_id int references authors on delete set null, title text not null,
    draft boolean not null default false, deleted_at timestamptz);
  create table chapters (id int primary key, book_id int not null references books on delete cascade on update cascade,
    position int not null, title text not null);
  create table notes (id int primary key, chapter_id int not null references chapters on delete cascade, body text not null);
  create table book_tags (book_id int references books on delete cascade on update cascade,
    tag_id int references tags on delete cascade, primary key (book_id, tag_id));

  insert into authors select n, 'author ' || n from generate_series(1, ${ROWS.authors}) n;
  insert into tags select n, 'tag ' || n from generate_series(1, ${ROWS.tags}) n;
  insert into books select n, 1 + n % ${ROWS.authors}, 'book ' || n from generate_series(1, ${ROWS.books}) n;
  insert into chapters select n, 1 + n % ${ROWS.books}, n % 7, 'chapter ' || n from generate_series(1, ${ROWS.chapters}) n;
  insert into notes select n, 1 + n * 7 % ${ROWS.chapters}, 'note ' || n from generate_series(1, ${ROWS.notes}) n;
  insert into book_tags select id, 1 + id % ${ROWS.tags} from books;

  create index on books (author_id);
  create index on chapters (book_id);
  create index on notes (chapter_id);
  create index on book_tags (tag_id);
  alter table chapters replica identity full;
  alter table notes replica identity full;
  analyze`;

const BOOKS: IndexEntry = {
  name: 'books',
  table: 'books',
  filters: [{ column: 'draft', op: 'eq', value: false }],
  softDelete: { column: 'deleted_at' },
  fields: [
    { name: 'id', type: 'integer' },
    { name: 'title', type: 'keyword', searchable: true },
    {
      name: 'author',
      kind: 'belongs_to',
      table: 'authors',
      match: { author_id: 'id' },
      fields: [{ name: 'name', type: 'keyword' }],
    },
    { name: 'chapter_count', kind: 'count', table: 'chapters', match: { id: 'book_id' } },
    {
      name: 'chapters',
      kind: 'has_many',
      table: 'chapters',
      match: { id: 'book_id' },
      orderBy: [{ column: 'position' }],
      limit: 3,
      fields: [
        { name: 'title', type: 'keyword' },
        { name: 'notes', kind: 'values', table: 'notes', match: { id: 'chapter_id' }, column: 'body', type: 'keyword' },
      ],
    },
    {
      name: 'tags',
      kind: 'many_to_many',
      through: { table: 'book_tags', match: { id: 'book_id' } },
      table: 'tags',
      match: { tag_id: 'id' },
      fields: [{ name: 'label', type: 'keyword' }],
    },
  ],
};

/** Each release gives every document the next edition, so that it shows which version serves. */
export function booksOfEdition(index: string, edition: number): IndexEntry {
  return { ...BOOKS, index, fields: [{ name: 'edition', kind: 'constant', value: edition }, ...BOOKS.fields!] };
}

export const EXPECTED_DOCUMENTS = `
  select id, title,
    (select json_build_object('name', name) from authors where authors.id = author_id) as author,
    (select count(*)::int from chapters where book_id = books.id) as chapter_count,
    array(
      select json_build_object('title', title, 'notes', array(select body from notes where chapter_id = chapters.id order by id))
      from chapters where book_id = books.id order by position, id limit 3) as chapters,
    array(
      select json_build_object('label', label)
      from book_tags join tags on tags.id = tag_id where book_id = books.id order by tags.id) as tags
  from books where not draft and deleted_at is null`;
