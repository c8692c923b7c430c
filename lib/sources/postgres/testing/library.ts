import { invert, mapValues, sumBy } from 'es-toolkit';
import type { Json } from '@/lib/model/definition/primitives';
import { quoteText } from '../quote';
import type { Random } from './random';

// A small schema with every shape of join, and no foreign keys, so that any write to it is legal.

export type Value = Json;
export type Row = Record<string, Value>;
export type Data = Record<string, Row[]>;

export type ColumnKind =
  'id' | 'id_text' | 'subject' | 'small' | 'decimal' | 'word' | 'flag' | 'day' | 'words' | 'ids' | 'json';

interface TableModel {
  key: string[];
  columns: Record<string, ColumnKind>;
}

export const TABLES: Record<string, TableModel> = {
  authors: { key: ['id'], columns: { id: 'id', mentor_id: 'id', name: 'word', score: 'small', active: 'flag' } },
  books: {
    key: ['id'],
    columns: {
      id: 'id',
      author_id: 'id',
      name: 'word',
      score: 'small',
      price: 'decimal',
      labels: 'words',
      removed: 'day',
      tag_ids: 'ids',
      sequel_ids: 'ids',
      meta: 'json',
    },
  },
  chapters: { key: ['id'], columns: { id: 'id', book_id: 'id', name: 'word', score: 'small', active: 'flag' } },
  notes: {
    key: ['id'],
    columns: { id: 'id', chapter_id: 'id', name: 'word', score: 'small', price: 'decimal', refs: 'json' },
  },
  tags: { key: ['id'], columns: { id: 'id', name: 'word', score: 'small', labels: 'words', removed: 'day' } },
  book_tags: { key: ['id'], columns: { id: 'id', book_id: 'id', tag_id: 'id', name: 'word', score: 'small' } },
  editions: { key: ['book_id', 'number'], columns: { number: 'small', book_id: 'id', name: 'word', score: 'small' } },
  printings: {
    key: ['id'],
    columns: { id: 'id', book_id: 'id', edition: 'small', reissues: 'ids', name: 'word', score: 'small' },
  },
  remarks: {
    key: ['id'],
    columns: { id: 'id', subject: 'subject', subject_id: 'id_text', name: 'word', score: 'small' },
  },
};

export interface Edge {
  from: string;
  to: string;
  match: Record<string, string>;
  matchPath?: Record<string, string[]>;
}

const POINTERS: Edge[] = [
  { from: 'authors', to: 'authors', match: { mentor_id: 'id' } },
  { from: 'books', to: 'authors', match: { author_id: 'id' } },
  { from: 'chapters', to: 'books', match: { book_id: 'id' } },
  { from: 'notes', to: 'chapters', match: { chapter_id: 'id' } },
  { from: 'book_tags', to: 'books', match: { book_id: 'id' } },
  { from: 'book_tags', to: 'tags', match: { tag_id: 'id' } },
  { from: 'editions', to: 'books', match: { book_id: 'id' } },
  { from: 'printings', to: 'editions', match: { book_id: 'book_id', edition: 'number' } },
  { from: 'remarks', to: 'books', match: { subject_id: 'id' } },
  { from: 'remarks', to: 'authors', match: { subject_id: 'id' } },
  { from: 'tags', to: 'chapters', match: { name: 'name' } },
  { from: 'tags', to: 'chapters', match: { labels: 'name' } },
  { from: 'books', to: 'tags', match: { tag_ids: 'id' } },
  { from: 'books', to: 'books', match: { sequel_ids: 'id' } },
  { from: 'books', to: 'authors', match: { meta: 'id' }, matchPath: { meta: ['by', 'id'] } },
  { from: 'notes', to: 'books', match: { refs: 'tag_ids' }, matchPath: { refs: ['by', 'id'] } },
  { from: 'notes', to: 'tags', match: { refs: 'id' }, matchPath: { refs: [] } },
  { from: 'printings', to: 'editions', match: { book_id: 'book_id', reissues: 'number' } },
];

export const EDGES: Edge[] = POINTERS.flatMap((edge) => [
  edge,
  { ...edge, from: edge.to, to: edge.from, match: invert(edge.match) },
]);

const OWN_BOOK = { table: 'books', match: { id: 'id' } };

/** A root that is a query, whose rows come and go with changes in two tables. They have the columns of books. */
export const RATED_BOOKS = {
  entry: {
    sql: 'select books.* from books join authors on authors.id = books.author_id where authors.score is distinct from 0',
    key: ['id'],
    follows: [OWN_BOOK, { through: OWN_BOOK, table: 'authors', match: { author_id: 'id' } }],
  },
  rows: ({ books, authors }: Data): Row[] =>
    books!.filter((book) => authors!.some(({ id, score }) => id === book.author_id && score !== 0)),
};

/** SQL over a book that reads another table. */
export const CHAPTER_SCORE = {
  field: {
    sql: '(select sum(chapters.score) from chapters where book_id = author_id)',
    follows: [{ table: 'chapters', match: { author_id: 'book_id' } }],
  },
  value(book: Row, { chapters }: Data): Value {
    const scored = chapters!.filter(
      ({ book_id, score }) => book_id !== null && book_id === book.author_id && score !== null,
    );
    return scored.length > 0 ? sumBy(scored, ({ score }) => Number(score)) : null;
  },
};

/** The SQL that generated mappings use, with its meaning. Every table has these columns. */
export const EXPRESSIONS: Record<string, (row: Row) => Value> = {
  'score * 2 + 1': ({ score }) => (score === null ? null : Number(score) * 2 + 1),
  'coalesce(score, 7) -- a comment': ({ score }) => score ?? 7,
};
export const CONDITIONS: Record<string, (row: Row) => boolean> = {
  'score % 2 = 0': ({ score }) => score !== null && Number(score) % 2 === 0,
  'score is null or name is null': ({ score, name }) => score === null || name === null,
};

const SQL_TYPES: Record<ColumnKind, string> = {
  id: 'int',
  id_text: 'text',
  subject: 'text',
  small: 'smallint',
  decimal: 'numeric',
  word: 'text collate "C"',
  flag: 'boolean',
  day: 'date',
  words: 'text[]',
  ids: 'int[]',
  json: 'jsonb',
};

const WORDS = [
  'ash',
  'Ash',
  ' elm ',
  'oak',
  'a"b',
  'back\\slash',
  'two\nlines',
  'größe',
  '<b>oak</b>',
  'a &amp; b',
  '',
  '12',
  'NULL',
];
const IDS = 12;

export function randomValue(random: Random, kind: ColumnKind): Exclude<Value, null> {
  switch (kind) {
    case 'id':
      return random.int(1, IDS);
    case 'id_text':
      return random.chance(0.9) ? `${random.int(1, IDS)}` : random.pick(['x', '01']);
    case 'subject':
      return random.pick(['book', 'author']);
    case 'small':
      return random.int(0, 3);
    case 'decimal':
      return random.int(-8, 40) / 4;
    case 'word':
      return random.pick(WORDS);
    case 'flag':
      return random.chance(0.5);
    case 'day':
      return `2024-0${random.int(1, 3)}-15`;
    case 'words':
      return random.times(0, 3, () => random.pick(WORDS));
    case 'ids':
      return random.times(0, 4, () => (random.chance(0.1) ? null : random.int(1, random.pick([3, IDS]))));
    case 'json': {
      const [one, other] = [random.int(1, IDS), random.int(1, IDS)];
      const keys = random.pick<Json>([one, one, `${one}`, [one, `${other}`, one], [null, [one], { id: one }, other]]);
      const odd = [{ by: one }, { by: [{ id: one }] }, { by: { id: { id: one } } }, { by: { id: one + 0.5 } }, 'x', {}];
      return random.chance(0.6) ? { by: { id: keys } } : random.pick<Json>([keys, keys, keys, ...odd] as Json[])!;
    }
  }
}

function randomRow(random: Random, table: string): Row {
  const { key, columns } = TABLES[table]!;
  return mapValues(columns, (kind, name) => {
    const missing = !key.includes(name) && random.chance(kind === 'day' ? 0.7 : 0.15);
    return missing ? null : randomValue(random, kind);
  });
}

function insertSql(table: string, rows: Row[]): string {
  const records = `json_populate_recordset(null::${table}, ${quoteText(JSON.stringify(rows))})`;
  return `insert into ${table} select * from ${records} on conflict do nothing`;
}

/** Replaces the tables and fills them. Which joins are indexed and which tables analyzed decides how they are read. */
export function librarySql(random: Random): string {
  const tables = Object.entries(TABLES).flatMap(([table, { key, columns }]) => [
    `drop table if exists ${table}`,
    `create table ${table} (${Object.entries(columns).map(([name, kind]) => `${name} ${SQL_TYPES[kind]}`)}, primary key (${key}))`,
    insertSql(
      table,
      random.times(5, 25, () => randomRow(random, table)),
    ),
    ...(random.chance(0.4) ? [`analyze ${table}`] : []),
  ]);
  const indexed = POINTERS.filter(() => random.chance(0.6));
  const indexes = indexed.map(({ from, match }) => {
    const list = Object.keys(match).find((name) => /^(ids|json|words)$/.test(TABLES[from]!.columns[name]!));
    return `create index on ${from} ${list ? `using gin (${list})` : `(${Object.keys(match)})`}`;
  });
  return [...tables, ...indexes].join(';\n');
}

/** One insert, delete or update, of keys too. It never fails, unless it races with another writer. */
export function randomChangeSql(random: Random): string {
  const table = random.pick(Object.keys(TABLES));
  const { key } = TABLES[table]!;
  const row = randomRow(random, table);
  const chosen = key.map((name) => `${name} = ${row[name]}`).join(' and ');
  if (random.chance(0.3)) return insertSql(table, [row]);
  if (random.chance(0.2)) return `delete from ${table} where ${chosen}`;
  const column = random.pick(Object.keys(row));
  const other = randomRow(random, table);
  const moved = key.map((name) => `${name} = ${(name === column ? other : row)[name]}`).join(' and ');
  const free = key.includes(column) ? ` and not exists (select from ${table} where ${moved})` : '';
  const value = `(json_populate_record(null::${table}, ${quoteText(JSON.stringify(other))})).${column}`;
  return `update ${table} set ${column} = ${value} where ${chosen}${free}`;
}

/** Every row of every table, from one snapshot. */
export async function readLibrary(query: (sql: string) => Promise<unknown[]>): Promise<Data> {
  const lists = Object.keys(TABLES).map((table) => `(select coalesce(json_agg(t), '[]') from ${table} t) as ${table}`);
  return (await query(`select ${lists}`))[0] as Data;
}
