import type { Column, ForeignKey, Table } from '@/lib/model/catalog';

const CATEGORIES: Record<string, string> = { int8: 'N', numeric: 'N', text: 'S', bool: 'B', timestamptz: 'D' };

/** Columns as `name type`, with `!` for not null and `>table` for a foreign key to that table's `id`. */
type Sketch = { columns: string[]; key?: string[]; unique?: string[]; kind?: Table['kind'] };

export function sketchCatalog<Name extends string>(sketches: Record<Name, Sketch>): Record<Name, Table> {
  const entries = Object.entries<Sketch>(sketches);
  const foreignKeys = entries.flatMap(([table, { columns }]) =>
    columns.flatMap((text): ForeignKey[] => {
      const [, column = '', target = ''] = /^(\S+) .*>(\w+)$/.exec(text) ?? [];
      const from = { schema: 'public', table, columns: [column] };
      return target ? [{ name: column, from, to: { schema: 'public', table: target, columns: ['id'] } }] : [];
    }),
  );
  const tables = entries.map(([table, { columns, key = ['id'], unique, kind = 'table' }]): Table => ({
    schema: 'public',
    table,
    kind,
    rows: 0,
    columns: columns.map(column),
    primaryKey: key,
    indexes: unique ? [{ columns: unique, unique: true }] : [],
    foreignKeys: foreignKeys.filter(({ from, to }) => from.table === table || to.table === table),
    rowSecurity: false,
  }));
  return Object.fromEntries(tables.map((table) => [table.table, table])) as Record<Name, Table>;
}

function column(text: string): Column {
  const [name = '', display = 'int8'] = text.split(/[ !>]/);
  const base = display.replace('[]', '');
  const type = { display, cast: display, base, category: CATEGORIES[base] ?? 'U', array: base !== display };
  return { name, type, nullable: !text.includes('!') };
}

export const library = sketchCatalog({
  authors: { columns: ['id', 'name text', 'password_hash text', 'parent_id int8>authors'] },
  books: {
    columns: [
      'id',
      'title text',
      'isbn text',
      'status text',
      'price numeric',
      'author_id int8>authors',
      'editor_id int8>authors',
      'shop_lat numeric',
      'shop_lng numeric',
      'apiKey text',
      'cover bytea',
      'updated_at timestamptz',
      'deleted_at timestamptz',
    ],
  },
  book_chapters: { columns: ['id', 'book_id int8>books', 'title text', 'pages int8', 'is_deleted bool'] },
  summaries: { columns: ['id', 'book_id int8>books', 'body text'], unique: ['book_id'] },
  tags: { columns: ['id', 'label text'] },
  book_tags: { columns: ['id', 'book_id int8>books', 'tag_id int8>tags', 'created_at timestamptz'] },
  shops: { columns: ['id', 'name text'] },
  offers: { columns: ['book_id int8>books', 'shop_id int8>shops', 'price numeric'], key: ['book_id', 'shop_id'] },
  sequels: { columns: ['book_id int8>books', 'sequel_id int8>books'], key: ['book_id', 'sequel_id'] },
  loans: { columns: ['id', 'book_id int8'] },
});
