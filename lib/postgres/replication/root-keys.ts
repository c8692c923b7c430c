import { keyParts, toKey, type Key } from '@/lib/model/document';
import type { SourceColumn, SourceTable } from '../catalog/describe-tables';
import { joinCondition } from '../join-condition';
import { quoteName, quoteTable } from '../quote';
import type { Source } from '../source';
import type { Route } from './routes';

const PAGE_KEYS = 10_000;
const TIMEOUT_MS = 10 * 60_000;

/** Types whose equal values are also equal as text. */
const ONE_SPELLING = [['int2', 'int4', 'int8'], ['uuid']];

export type OnKeys = (keys: Key[]) => Promise<void>;

/** Where a walk starts: rows of the route's table, or values of its link columns, under the alias `t0`. */
export interface Start {
  from: string;
  where?: string;
  values: unknown[];
}

export function columnIn(table: SourceTable, name: string): SourceColumn {
  return table.columns.find((column) => column.name === name) as SourceColumn;
}

/** The keys of the documents that read rows with these link values, which are in the form of keys themselves. */
export async function keysOfLinks(source: Source, route: Route, links: Key[], onKeys: OnKeys): Promise<void> {
  if (linksAreKeys(route)) return onKeys(links);
  const rows = links.map(keyParts);
  const names = [...new Set(route.link)];
  const typed = names.map((name, at) => `v${at}::${columnIn(route.table, name).type.cast} as ${quoteName(name)}`);
  const lists = names.map((_, at) => `$${at + 1}::text[]`);
  const from = `(select ${typed.join(', ')} from unnest(${lists.join(', ')}) link (${names.map((_, at) => `v${at}`).join(', ')}))`;
  const values = names.map((name) => rows.map((parts) => parts[route.link.indexOf(name)]));
  return walkToRoot(source, route, { from, values }, onKeys);
}

/** Goes by joins alone. A filter or a limit would hide the very row that has just stopped matching it. */
export function walkToRoot(
  source: Source,
  start: Route,
  { from, where = 'true', values }: Start,
  onKeys: OnKeys,
): Promise<void> {
  const joins: string[] = [];
  let route = start;
  const operand = (table: SourceTable, depth: number, name: string): { sql: string; column: SourceColumn } => ({
    sql: `t${depth}.${quoteName(name)}`,
    column: columnIn(table, name),
  });
  for (; route.parent; route = route.parent.route) {
    const { table, link, parent } = route;
    const depth = joins.length;
    const pairs = link.map((name, at) =>
      joinCondition(operand(table, depth, name), operand(parent.route.table, depth + 1, parent.columns[at] as string)),
    );
    joins.push(`join ${quoteTable(parent.route.table)} t${depth + 1} on ${pairs.join(' and ')}`);
  }
  const key = route.link.map((name) => `t${joins.length}.${quoteName(name)}::text`);
  const present = key.map((part) => `${part} is not null`);
  const query = `select distinct ${key.join(', ')} from ${from} t0 ${joins.join(' ')} where ${[where, ...present].join(' and ')}`;

  return source.read(
    async (client) => {
      await client.query('set local cursor_tuple_fraction = 1');
      await client.query(`declare affected no scroll cursor for ${query}`, values);
      for (let fetched = PAGE_KEYS; fetched === PAGE_KEYS;) {
        const { rows } = await client.query<string[]>({ text: `fetch ${PAGE_KEYS} from affected`, rowMode: 'array' });
        fetched = rows.length;
        if (fetched > 0) await onKeys(rows.map(toKey));
      }
    },
    { timeoutMs: TIMEOUT_MS },
  );
}

/** True at the root, and for a child that holds the root's key, which spares the commonest change a query. */
function linksAreKeys({ table, link, parent }: Route): boolean {
  if (!parent) return true;
  const root = parent.route;
  if (root.parent || toKey(root.link) !== toKey(parent.columns)) return false;
  return link.every((name, at) => {
    const types = [columnIn(table, name).type, columnIn(root.table, parent.columns[at] as string).type];
    return ONE_SPELLING.some((family) => types.every((type) => !type.array && family.includes(type.base)));
  });
}
