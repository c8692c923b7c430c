import { keyParts, toKey, type Key } from '@/lib/model/documents/document';
import type { FoundKeys } from '@/lib/sources/feed';
import { copyRows } from '../build/copy-rows';
import type { SourceColumn, SourceTable } from '../catalog/describe-tables';
import type { Database } from '../connection/database';
import { joinCondition } from '../join-condition';
import { quoteName, quoteTable } from '../quote';
import type { Route } from './routes';
import { serverText } from './server-text';

const TIMEOUT_MS = 10 * 60_000;

/** Types whose equal values are also equal as text. */
const ONE_SPELLING = [['int2', 'int4', 'int8'], ['uuid']];

/** Where a walk starts: rows of the route's table, or values of its link columns, under the alias `t0`. */
export interface Start {
  from: string;
  where?: string;
}

export function columnIn(table: SourceTable, name: string): SourceColumn {
  return table.columns.find((column) => column.name === name) as SourceColumn;
}

/** The keys of the documents that read rows with these link values, which are keys made of the log's own text. */
export async function* keysOfLinks(source: Database, route: Route, links: Key[]): AsyncGenerator<FoundKeys> {
  const text = await serverText(source);
  if (linksAreKeys(route)) return yield await text.translate(links);
  const names = [...new Set(route.link)];
  const rows = links.map(keyParts);
  const lists = names.map(
    (name) => `array[${rows.map((parts) => text.literal(parts[route.link.indexOf(name)]!))}]::text[]`,
  );
  const typed = names.map((name, at) => `v${at}::${columnIn(route.table, name).type.cast} as ${quoteName(name)}`);
  const from = `(select ${typed.join(', ')} from unnest(${lists.join(', ')}) link (${names.map((_, at) => `v${at}`).join(', ')}))`;
  yield* walkToRoot(source, route, { from });
}

/** Goes by joins alone. A filter or a limit would hide the very row that has just stopped matching it. */
export async function* walkToRoot(
  source: Database,
  start: Route,
  { from, where = 'true' }: Start,
): AsyncIterable<FoundKeys> {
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
  const text = await serverText(source);
  const sql = `select distinct ${key.map(text.bytes).join(', ')} from ${from} t0 ${joins.join(' ')} where ${[where, ...present].join(' and ')}`;
  const decode = (columns: (Buffer | null)[]): Key => toKey(columns.map((column) => column!.toString(text.decoding)));
  for await (const keys of copyRows(source, { sql, decode, timeoutMs: TIMEOUT_MS })) yield await text.translate(keys);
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
