import { entryName } from '@/lib/model/pipeline';
import type { PreflightCheck } from '@/lib/model/preflight';
import { uniq } from 'es-toolkit';
import type { BoundEntry } from '../bind/bind-entry';
import { quoteName, quoteTable, tableLabel } from '../quote';
import { failed, passed, warned } from './check-results';
import { cursorKind } from './cursor-reads';
import { columnIn } from './root-keys';
import { routesOf, type Route } from './routes';

/** What an incremental run needs of one entry, and what it will not see. */
export function cursorChecks(bound: BoundEntry): PreflightCheck[] {
  const entry = entryName(bound.entry);
  const name = `Cursor of ${entry}`;
  if (bound.entry.key.length === 0) return [keyless(entry)];
  if (bound.entry.cursor === undefined) {
    return [
      failed(name, `${entry} has no cursor.`, {
        remedy: 'Set `cursor` to a column that rises with every change, such as updated_at.',
      }),
    ];
  }
  const routes = routesOf(bound);
  const unseen = uniq(routes.filter((route) => route.cursor === undefined).map((route) => tableLabel(route.table)));
  const checks = routes.flatMap((route) => (route.cursor === undefined ? [] : checkCursor(name, route, route.cursor)));
  if (unseen.length === 0) return checks;
  const message = `A change in ${unseen.join(', ')} is seen only when a cursor of the same document also advances.`;
  return [
    ...checks,
    warned(`Relations of ${entry}`, message, { remedy: 'Give those relations a `cursor`, or schedule a repair.' }),
  ];
}

export function keyless(entry: string): PreflightCheck {
  return failed(`Key of ${entry}`, `${entry} has no key, so a changed row cannot be matched to its document.`, {
    remedy: 'Set `key` to columns that identify a row, or use full runs.',
  });
}

function checkCursor(name: string, { table }: Route, cursor: string): PreflightCheck {
  const { type, nullable } = columnIn(table, cursor);
  const label = `${tableLabel(table)}.${cursor}`;
  if (!cursorKind(type))
    return failed(name, `${label} is of type ${type.display}.`, { remedy: 'A cursor is a time or a number.' });
  if (nullable) return warned(name, `${label} can be null, and a row is not seen while it is.`);
  if (table.kind === 'view' || table.indexes.some((index) => index.columns[0] === cursor))
    return passed(name, `${label} can be followed.`);
  const concurrently = table.kind === 'partitioned' ? '' : ' concurrently';
  return warned(name, `${label} has no index, so every run reads the whole table.`, {
    sql: `create index${concurrently} on ${quoteTable(table)} (${quoteName(cursor)});`,
  });
}
