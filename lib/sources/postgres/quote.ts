import type { TableName } from '@/lib/model/definition/relation';
import { embedSql } from './analyze-sql';

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteTable({ schema, table }: TableName): string {
  return `${quoteName(schema)}.${quoteName(table)}`;
}

/** A table, or the query that stands in for one, as a FROM list has it. Its rows go by `name.table`. */
export function fromTable(name: TableName): string {
  return name.query === undefined ? quoteTable(name) : `${embedSql(name.query)} ${quoteName(name.table)}`;
}

/** A string literal on one line, which means the same whatever `standard_conforming_strings` says. */
export function quoteText(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  return /[\\\n]/.test(text) ? `E${quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}` : quoted;
}

/** A table's name for messages. */
export function tableLabel({ schema, table, query }: TableName): string {
  if (query !== undefined) return 'the query';
  return schema === 'public' ? table : `${schema}.${table}`;
}
