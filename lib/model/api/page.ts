import { z } from 'zod';
import { wholeNumber } from './endpoint';

/** To callers a cursor is opaque text; to a service it is the id of the last row that was sent. */
export const pageQuery = z.object({
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'Not a cursor that this API gave')
    .transform(Number)
    .optional(),
  limit: wholeNumber.max(200).default(50),
});
export type PageQuery = z.output<typeof pageQuery>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** Takes the rows of a query limited to `limit + 1`: the extra one shows that there is a next page. */
export function toPage<Item>(rows: Item[], limit: number, cursorOf: (row: Item) => number): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, nextCursor: rows.length > limit ? String(cursorOf(items.at(-1)!)) : null };
}
