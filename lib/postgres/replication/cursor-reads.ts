import type { ColumnType } from '@/lib/model/catalog';
import type { SourceTable } from '../catalog/describe-tables';
import { quoteName, quoteTable } from '../quote';
import type { Source } from '../source';
import { columnIn, walkToRoot, type OnKeys } from './root-keys';
import type { Route } from './routes';

const DEFAULT_LOOK_BACK = { time: 60, number: 100 };

export function cursorKind({ base, array }: ColumnType): keyof typeof DEFAULT_LOOK_BACK | undefined {
  if (array) return undefined;
  if (['timestamp', 'timestamptz', 'date'].includes(base)) return 'time';
  return ['int2', 'int4', 'int8', 'numeric', 'float4', 'float8'].includes(base) ? 'number' : undefined;
}

/** The column's highest value. A time in the future does not count, since it would hide every change until then. */
export async function readCursor(source: Source, table: SourceTable, name: string): Promise<string | null> {
  const { type } = columnIn(table, name);
  const highest = `max(${quoteName(name)})`;
  const value =
    cursorKind(type) === 'time' ? `case when ${highest} > now() then now()::${type.cast} else ${highest} end` : highest;
  const { rows } = await source.read(
    (client) => client.query<{ value: string | null }>(`select (${value})::text as value from ${quoteTable(table)}`),
    { timeoutMs: 10 * 60_000 },
  );
  return rows[0]?.value ?? null;
}

/** The keys of documents that read a row whose cursor is at or past the last value, less the look-back. */
export function keysSinceCursor(
  source: Source,
  route: Route,
  { column, value, lookBack }: { column: string; value: string | null; lookBack?: number },
  onKeys: OnKeys,
): Promise<void> {
  const from = quoteTable(route.table);
  const cursor = `t0.${quoteName(column)}`;
  if (value === null) return walkToRoot(source, route, { from, where: `${cursor} is not null`, values: [] }, onKeys);
  const { type } = columnIn(route.table, column);
  const kind = cursorKind(type) ?? 'number';
  const bound =
    kind === 'time'
      ? `$1::${type.cast} - make_interval(secs => $2)`
      : `floor($1::numeric - $2::numeric)::${type.base.startsWith('int') ? 'int8' : type.cast}`;
  const values = [value, lookBack ?? DEFAULT_LOOK_BACK[kind]];
  return walkToRoot(source, route, { from, where: `${cursor} >= ${bound}`, values }, onKeys);
}
