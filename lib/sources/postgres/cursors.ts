import { uniq, uniqBy, zipObject } from 'es-toolkit';
import type { ColumnType } from '@/lib/model/catalog';
import { entryName } from '@/lib/model/definition/pipeline';
import type { Unfollowed } from '@/lib/model/runs/patrol';
import { failed, passed, warned, type PreflightCheck } from '@/lib/model/runs/preflight';
import type { Cursors, CursorValues, Feed, FoundKeys } from '@/lib/sources/feed';
import type { BoundEntry } from './catalog/bound-entry';
import type { SourceTable } from './catalog/describe-tables';
import { clockComparisons } from './check/unfollowed';
import { columnOperand, findColumn } from './compile/operand';
import { queryArrays, queryRows, type Database } from './connection/database';
import { fromTable, quoteName, quoteTable, quoteText, tableLabel } from './quote';
import { walkToRoot } from './routes/root-keys';
import { routesOf, type Route } from './routes/routes';

const DEFAULT_LOOK_BACK = { time: 60, number: 100 };

export function cursorsOf(source: Database, bound: BoundEntry): Feed['cursors'] {
  const cursors = routesOf(bound).flatMap((route, position) => {
    const column = bound.entry.cursor === undefined ? undefined : route.cursor;
    return column === undefined
      ? []
      : { name: JSON.stringify([entryName(bound.entry), position, column]), route, column };
  });
  return {
    names: cursors.map(({ name }) => name),
    check: () => cursorChecks(bound),
    unfollowed: cursorBlindSpots(bound),
    async read() {
      const values: CursorValues = {};
      for (const { name, route, column } of cursors) values[name] = await readCursor(source, route.table, column);
      return values;
    },
    async *changedSince(last, origin) {
      const [{ lookBack }, horizon] = [bound.entry, origin!.horizon];
      for (const { name, route, column } of cursors)
        yield* keysSinceCursor(source, route, { column, value: last[name] ?? null, lookBack, horizon });
    },
  };
}

/** A comparison with the clock changes its answer for just the rows whose value the clock has passed. */
export async function clocksOf(source: Database, bound: BoundEntry): Promise<Cursors> {
  const comparisons = await clockComparisons(bound);
  const found = routesOf(bound).flatMap((route, position) =>
    comparisons
      .filter(({ table }) => table === route.table)
      .map(({ column, word }) => {
        const { cast } = findColumn(route.table, column).type;
        return {
          name: JSON.stringify([entryName(bound.entry), position, column, word]),
          route,
          column,
          cast,
          now: `${quoteText(word)}::${cast}`,
        };
      }),
  );
  const clocks = uniqBy(found, ({ name }) => name);
  const names = clocks.map(({ name }) => name);
  return {
    names,
    async read() {
      if (clocks.length === 0) return {};
      const text = `select ${clocks.map(({ now }) => `(${now})::text`).join(', ')}`;
      return zipObject(names, (await queryArrays(source, text))[0]!);
    },
    async *changedSince(last) {
      for (const { name, route, column, cast, now } of clocks) {
        if (!last[name]) continue;
        const then = `${quoteText(last[name])}::${cast}`;
        const where = `${then} <> ${now} and ${columnOperand(route.table, column).sql} between symmetric ${then} and ${now}`;
        yield* walkToRoot(source, route, { from: fromTable(route.table), where });
      }
    },
  };
}

/** A cursor shows a row that changes, and the ledger a root row that goes. Neither shows a related row that goes. */
function cursorBlindSpots(bound: BoundEntry): Unfollowed[] {
  const [entry, related] = [
    entryName(bound.entry),
    uniq(
      routesOf(bound)
        .slice(1)
        .map(({ table }) => tableLabel(table)),
    ),
  ];
  if (bound.entry.cursor === undefined || related.length === 0) return [];
  const reason = `Cursors do not show every change in ${related.join(', ')}, so some reach the index only with the next pass.`;
  return [{ entry, reason, remedy: 'Without a cursor, every run is a pass.' }];
}

function cursorKind({ base, array }: ColumnType): keyof typeof DEFAULT_LOOK_BACK | undefined {
  if (array) return undefined;
  if (['timestamp', 'timestamptz', 'date'].includes(base)) return 'time';
  return ['int2', 'int4', 'int8', 'numeric', 'float4', 'float8'].includes(base) ? 'number' : undefined;
}

/** Wider than any difference between time zones, and than a change of the clocks. */
const CLOCK_ERROR = "interval '26 hours'";

/** The column's highest value. A time in the future does not count, since it would hide every change until then. */
async function readCursor(source: Database, table: SourceTable, name: string): Promise<string | null> {
  const { type } = findColumn(table, name);
  const highest = `max(${quoteName(name)})`;
  const value =
    cursorKind(type) === 'time' ? `case when ${highest} > now() then now()::${type.cast} else ${highest} end` : highest;
  const text = `select (${value})::text as value from ${fromTable(table)}`;
  const rows = await queryRows<{ value: string | null }>(source, text, { timeoutMs: 10 * 60_000 });
  return rows[0]?.value ?? null;
}

interface Since {
  column: string;
  value: string | null;
  lookBack?: number;
  /** The oldest transaction that was open when the value was read. */
  horizon: string;
}

/** The keys of documents that read a row whose cursor is at or past the last value, less the look-back. */
async function* keysSinceCursor(source: Database, route: Route, since: Since): AsyncIterable<FoundKeys> {
  const where = changedSince(route.table, since, await showsWriter(source, route.table));
  yield* walkToRoot(source, route, { from: fromTable(route.table), where });
}

/** A view has no xmin, and a grant on some columns does not cover it. */
async function showsWriter(source: Database, table: SourceTable): Promise<boolean> {
  if (table.kind !== 'table' && table.kind !== 'partitioned') return false;
  const text = "select has_table_privilege($1::regclass, 'select') as shown";
  const rows = await queryRows<{ shown: boolean }>(source, text, { values: [quoteTable(table)] });
  return rows[0]!.shown;
}

function changedSince(table: SourceTable, { column, value, lookBack, horizon }: Since, byWriter: boolean): string {
  const cursor = columnOperand(table, column).sql;
  if (value === null) return `${cursor} is not null`;
  const { type } = findColumn(table, column);
  const kind = cursorKind(type) ?? 'number';
  const back = quoteText(String(lookBack ?? DEFAULT_LOOK_BACK[kind]));
  if (kind === 'number') {
    const cast = type.base.startsWith('int') ? 'int8' : type.cast;
    return `${cursor} >= floor(${quoteText(value)}::numeric - ${back}::numeric)::${cast}`;
  }
  // A writer's clock may be behind the one that set the last value: in another zone, or put back since. So a wide
  // stretch is searched, and where rows show which transaction wrote them, only those written since are taken.
  const last = `${quoteText(value)}::${type.cast}`;
  const advanced = `${cursor} >= ${last} - make_interval(secs => ${back})`;
  const near = `${cursor} >= least(${last}, now()::${type.cast}) - ${CLOCK_ERROR}`;
  const written = `age(${quoteName(table.table)}.xmin) <= age('${BigInt.asUintN(32, BigInt(horizon))}'::xid)`;
  if (byWriter) return `(${advanced} or ${near} and ${written})`;
  return type.base === 'timestamptz' ? advanced : `(${advanced} or ${near})`;
}

/** What an incremental run needs of one entry. */
export function cursorChecks(bound: BoundEntry): PreflightCheck[] {
  const entry = entryName(bound.entry);
  const name = `Cursor of ${entry}`;
  if (bound.entry.key.length === 0) return [keyless(entry)];
  if (bound.entry.cursor === undefined)
    return [passed(name, `${entry} has no cursor, so every run compares all of its documents.`)];
  const routes = routesOf(bound);
  const unseen = uniq(routes.filter((route) => route.cursor === undefined).map((route) => tableLabel(route.table)));
  const checks = routes.flatMap((route) => (route.cursor === undefined ? [] : checkCursor(name, route, route.cursor)));
  if (unseen.length === 0) return checks;
  const message = `A change in ${unseen.join(', ')} is seen when a cursor of the same document advances, or else by the next whole pass.`;
  return [
    ...checks,
    warned(`Relations of ${entry}`, message, {
      remedy: "Give those relations a `cursor`, or remove the entry's, so that every run is a pass.",
    }),
  ];
}

export function keyless(entry: string): PreflightCheck {
  return failed(`Key of ${entry}`, `${entry} has no key, so a changed row cannot be matched to its document.`, {
    remedy: 'Set `key` to columns that identify a row, or use full runs.',
  });
}

function checkCursor(name: string, { table }: Route, cursor: string): PreflightCheck {
  const { type, nullable } = findColumn(table, cursor);
  const label = `${tableLabel(table)}.${cursor}`;
  if (!cursorKind(type))
    return failed(name, `${label} is of type ${type.display}.`, { remedy: 'A cursor is a time or a number.' });
  if (nullable) return warned(name, `${label} can be null, and while it is, only a whole pass sees its row.`);
  if (table.kind === 'view' || table.indexes.some((index) => index.columns[0] === cursor))
    return passed(name, `${label} can be followed.`);
  const concurrently = table.kind === 'partitioned' ? '' : ' concurrently';
  return warned(name, `${label} has no index, so every run reads the whole table.`, {
    sql: `create index${concurrently} on ${quoteTable(table)} (${quoteName(cursor)});`,
  });
}
