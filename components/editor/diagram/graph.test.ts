import { expect, it } from 'vitest';
import type { Table } from '@/lib/model/catalog';
import type { Field } from '@/lib/model/definition/field';
import { boxesOf } from './graph';
import { layOut, READABLE_ZOOM } from './lay-out';

const chapters = { table: 'chapters', match: { id: 'book_id' } };
const tags = { through: { table: 'book_tags', match: { id: 'book_id' } }, table: 'tags', match: { tag_id: 'id' } };

it('draws a table once for each join to it, with the fields that use that join', () => {
  const fields: Field[] = [
    { name: 'about', kind: 'object', fields: [{ name: 'heading', column: 'title', type: 'text' }] },
    { name: 'pages', kind: 'sum', ...chapters, column: 'pages' },
    {
      name: 'chapters',
      kind: 'has_many',
      ...chapters,
      fields: [{ name: 'notes', kind: 'count', table: 'notes', match: { id: 'chapter_id' } }],
    },
    { name: 'first', kind: 'has_one', ...chapters, fields: [] },
    { name: 'tags', kind: 'many_to_many', ...tags, fields: [{ name: 'label', type: 'keyword' }] },
  ];
  const boxes = boxesOf({ name: 'p', source: 's', destinations: [], indexes: [{ table: 'books', fields }] }, 0);
  const tableOfBox = (id?: string) => boxes.find((box) => box.id === id)?.table.table;
  expect(
    boxes.map((box) => [
      tableOfBox(box.join?.from),
      box.table.table,
      box.fields.map(({ name }) => name),
      [...box.mapped.keys()],
    ]),
  ).toEqual([
    [undefined, 'books', [], ['title']],
    ['books', 'chapters', ['pages', 'chapters'], ['pages']],
    ['chapters', 'notes', ['notes'], []],
    ['books', 'chapters', ['first'], []],
    ['books', 'book_tags', ['tags'], []],
    ['book_tags', 'tags', ['tags'], ['label']],
  ]);
});

it('stacks tables in the order of the columns that lead to them, and folds them until all can be read', () => {
  const columns = (count: number): Field[] =>
    Array.from({ length: count }, (_, at) => ({ name: `c${at}`, type: 'long' }));
  const related = (table: string, from: string, inner: Field[] = []): Field => ({
    name: table,
    kind: 'belongs_to',
    table,
    match: { [from]: 'c0' },
    fields: [...columns(12), ...inner],
  });
  const table = { schema: 'public', table: 'root', columns: columns(12).map(({ name }) => ({ name, type: {} })) };
  const fields = [related('last', 'c9'), related('first', 'c1', [related('far', 'c3')]), related('middle', 'c5')];
  const boxes = boxesOf({ name: 'p', source: 's', destinations: [], indexes: [{ table: 'root', fields }] }, 0);
  const draw = (height: number) =>
    layOut({ boxes, tables: [table as Table], frame: { width: 680, height }, unfolded: [], unfold: () => undefined });

  const nodes = draw(600);
  const rank = nodes.filter(({ data }) => data.box.join?.from === 'root').sort((a, b) => a.position.y - b.position.y);
  expect(rank.map(({ data }) => data.box.table.table)).toEqual(['first', 'middle', 'last']);
  for (const [at, { position }] of rank.slice(1).entries()) {
    expect(position.y).toBeGreaterThan(rank[at]!.position.y + rank[at]!.height);
  }
  expect(Math.max(...nodes.map(({ position, height }) => position.y + height)) * READABLE_ZOOM).toBeLessThan(600);
  expect([rank[0]?.data.hidden, draw(1200)[1]?.data.hidden]).toEqual([8, 0]);
});
