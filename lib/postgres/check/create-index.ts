import type { SourceTable } from '../catalog/describe-tables';
import { quoteName, quoteTable } from '../quote';

/** The statement that adds a missing index, without blocking writes where Postgres can. Views take none. */
export function createIndexSql(table: SourceTable, columns: string[]): string | undefined {
  if (table.kind === 'view' || table.kind === 'foreign') return undefined;
  const concurrently = table.kind === 'partitioned' ? '' : ' CONCURRENTLY';
  return `CREATE INDEX${concurrently} ON ${quoteTable(table)} (${columns.map(quoteName).join(', ')});`;
}
