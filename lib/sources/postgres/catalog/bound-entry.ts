import type { Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { tableOf, type TableName } from '@/lib/model/definition/relation';
import type { Problem } from '@/lib/model/errors';
import type { SourceTable } from './describe-tables';
import type { SourceType } from './describe-types';

/** An index entry, with all that the compiler needs to know of the database. */
export interface BoundEntry {
  /** With `allColumns` expanded, and the key filled in: `[]` where the table has none. */
  entry: IndexEntry & { key: string[]; fields: Field[] };
  keyDeclared: boolean;
  /** Throws for a table that does not exist. */
  table(name: TableName): SourceTable;
  sqlType(table: TableName, sql: string): SourceType;
  caseCollation: string;
  /** The role that reads. */
  role: string;
  /** Errors keep any document from being built; the one warning says what `allColumns` left out. Paths start at the entry. */
  problems: Problem[];
}

export function rootTable({ entry, table }: BoundEntry): SourceTable {
  return table(tableOf(entry));
}
