import type { Client } from 'pg';
import type { TableName } from '@/lib/model/definition/relation';
import type { Problem } from '@/lib/model/errors';
import { nearest } from '@/lib/model/file/nearest';
import { errorAt } from '@/lib/model/problem';
import type { SourceTable } from '../catalog/describe-tables';
import { readTableList } from '../catalog/list-tables';
import { quoteName, quoteTable, tableLabel } from '../quote';
import type { Use } from './uses';

/** Tables and columns that do not exist, or that the role may not read. */
export async function nameProblems(
  client: Client,
  uses: Use[],
  find: (name: TableName) => SourceTable | undefined,
  role: string,
): Promise<Problem[]> {
  const known = uses.some((use) => !find(use.table)) ? await readTableList(client) : [];
  return uses.flatMap((use) => {
    const table = find(use.table);
    if (use.kind === 'root' || use.kind === 'join') {
      if (!table) return [missingTable(use, known)];
      return table.columns.some(({ readable }) => readable) ? [] : [forbidden(use, role)];
    }
    if (use.kind !== 'column' || !table) return [];
    const column = table.columns.find(({ name }) => name === use.column);
    if (!column) return [missingColumn(use, table)];
    return column.readable || !table.columns.some(({ readable }) => readable) ? [] : [forbidden(use, role)];
  });
}

function missingTable({ table, path }: Use, known: TableName[]): Problem {
  const likely = nearest(
    table.table.replace(/^.+\./, ''),
    known.map((other) => other.table),
  );
  const found = likely?.close && known.find((other) => other.table === likely.word);
  const remedy = found
    ? `Did you mean "${found.table}" in schema "${found.schema}"?`
    : 'Names are taken exactly as written, and "schema" defaults to public.';
  return errorAt(
    [...path, 'table'],
    'table_missing',
    `There is no table or view "${table.table}" in schema "${table.schema}"`,
    remedy,
  );
}

function missingColumn({ column, path }: Use & { kind: 'column' }, table: SourceTable): Problem {
  const likely = nearest(
    column,
    table.columns.map(({ name }) => name),
  );
  const remedy = likely?.close ? `Did you mean "${likely.word}"?` : 'Choose another column, or remove what reads it.';
  return errorAt(path, 'column_missing', `${tableLabel(table)} has no column "${column}"`, remedy);
}

function forbidden(use: Use, role: string): Problem {
  const { table } = use;
  const [path, what, columns] =
    use.kind === 'column'
      ? [use.path, `column "${use.column}" of ${tableLabel(table)}`, ` (${quoteName(use.column)})`]
      : [[...use.path, 'table'], tableLabel(table), ''];
  const grants = [`USAGE ON SCHEMA ${quoteName(table.schema)}`, `SELECT${columns} ON ${quoteTable(table)}`];
  return {
    ...errorAt(path, 'permission_denied', `The role "${role}" may not read ${what}`, 'Have its owner grant access.'),
    sql: grants.map((grant) => `GRANT ${grant} TO ${quoteName(role)};`).join('\n'),
  };
}
