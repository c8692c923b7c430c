import { keyParts, toKey, type Key } from '@/lib/model/documents/document';
import type { FoundKeys } from '@/lib/sources/feed';
import { copyRows } from '../build/copy-rows';
import { backwards, hasList, joinOf, type Join } from '../compile/join';
import { columnOperand, findColumn } from '../compile/operand';
import {
  closureSql,
  knownOutputs,
  linkNames,
  linksSql,
  outputsSql,
  stepSql,
  type Output,
  type Step,
} from '../compile/step-sql';
import type { Database } from '../connection/database';
import { quoteName } from '../quote';
import type { Route } from './routes';
import { serverText } from './server-text';

const TIMEOUT_MS = 10 * 60_000;

/** Types whose equal values are also equal as text. */
const ONE_SPELLING = [['int2', 'int4', 'int8'], ['uuid']];

/** Where a walk starts: rows of the route's table, or values of its link columns, under the table's own name. */
export interface Start {
  from: string;
  where?: string;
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
  const typed = names.map((name, at) => `v${at}::${findColumn(route.table, name).type.cast} as ${quoteName(name)}`);
  const from = `(select ${typed.join(', ')} from unnest(${lists.join(', ')}) link (${names.map((_, at) => `v${at}`).join(', ')}))`;
  yield* walkToRoot(source, route, { from: `${from} ${quoteName(route.table.table)}` });
}

/** Goes by joins alone. A filter or a limit would hide the very row that has just stopped matching it. */
export async function* walkToRoot(
  source: Database,
  start: Route,
  { from, where = 'true' }: Start,
): AsyncIterable<FoundKeys> {
  let rows = `select ${outputsSql(wayUp(start)).join(', ')} from ${from} where ${where}`;
  let route = start;
  for (; route.parent; route = route.parent.route) rows = stepUpSql(rows, route);
  const key = route.link.map((_, at) => `key$${at}`);
  const present = key.map((part) => `${part} is not null`);
  const text = await serverText(source);
  const sql = `select distinct ${key.map(text.bytes).join(', ')} from (${rows}) _found where ${present.join(' and ')}`;
  const decode = (columns: (Buffer | null)[]): Key => toKey(columns.map((column) => column!.toString(text.decoding)));
  for await (const keys of copyRows(source, { sql, decode, timeoutMs: TIMEOUT_MS })) yield await text.translate(keys);
}

function joinUp({ table, parent }: Route): Join {
  return backwards(joinOf(parent!.route.table, table, parent!.matching));
}

/** What the rows of a route must give for the next step up or, at the root, as their key. */
function wayUp(route: Route): Output[] {
  if (route.parent) return knownOutputs(joinUp(route));
  return route.link.map((name, at) => [`key$${at}`, `${columnOperand(route.table, name).sql}::text`]);
}

function stepUpSql(rows: string, route: Route): string {
  const [join, above] = [joinUp(route), route.parent!.route];
  const spread = linksSql(rows, join, []);
  // A view may have lost the very row that is looked for. Where the join is on its key, that is known without it.
  const positions = above.link.map((name) =>
    join.pairs.findIndex(({ far }) => far.kind === 'value' && far.column === name),
  );
  if (above.followed && !positions.includes(-1)) {
    const key = above.link.map((name, at) => {
      const { cast, base } = findColumn(above.table, name).type;
      return `j$${positions[at]}::${/^int[24]$/.test(base) ? 'int8' : cast}::text as key$${at}`;
    });
    return `select ${key.join(', ')} from (${spread}) _link$`;
  }

  const searched = hasList(join, 'far');
  const links = searched ? `select distinct ${linkNames(join).join(', ')} from (${spread}) _links` : spread;
  const read = !searched ? 'planned' : join.indexed === 'yes' ? 'probe' : 'hash';
  const step: Step = { join, read, carried: [], outputs: wayUp(above), conditions: [] };
  if (!above.repeat) return stepSql(links, step);
  return closureSql(links, step, backwards(joinOf(above.table, above.table, above.repeat)));
}

/** True at the root, and for a child that holds the root's key, which spares the commonest change a query. */
function linksAreKeys({ table, link, parent }: Route): boolean {
  if (!parent) return true;
  const root = parent.route;
  const columns = Object.keys(parent.matching.match);
  if (root.parent || toKey(root.link) !== toKey(columns)) return false;
  return link.every((name, at) => {
    const types = [findColumn(table, name).type, findColumn(root.table, columns[at] as string).type];
    return ONE_SPELLING.some((family) => types.every((type) => !type.array && family.includes(type.base)));
  });
}
