import { uniqBy } from 'es-toolkit';
import pLimit from 'p-limit';
import type { TableDetails } from '@/lib/model/api/catalog';
import type { Table, TableSummary } from '@/lib/model/catalog';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { TableName } from '@/lib/model/definition/relation';
import { IndexloomError } from '@/lib/model/errors';
import { holdsKeys, namedTable, rowName } from '@/lib/model/suggestions/list-relations';
import { discoverRelations } from '@/lib/model/suggestions/relations';
import { mirrorEntry, startingEntry } from '@/lib/model/suggestions/starting-mapping';
import { sameTable, tableId } from '@/lib/model/suggestions/table-names';
import type { EngineSource } from '@/lib/sources/engine/engine-source';
import { readQuery } from '@/lib/sources/postgres/catalog/describe-query';
import { describeTables, type SourceTable } from '@/lib/sources/postgres/catalog/describe-tables';
import { listKeyHolders, listTables } from '@/lib/sources/postgres/catalog/list-tables';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { withSource } from '../connections/with-source';
import { requireRole, type Context } from '../context';

export function listSourceTables(context: Context, id: string): Promise<TableSummary[]> {
  return readCatalog(context, id, listTables, (source) => source.listIndexes());
}

export function getTable(context: Context, id: string, name: TableName): Promise<TableDetails> {
  return readCatalog(
    context,
    id,
    async (source) => {
      return withRelations(source, pickTable(await describeTables(source, [name]), name));
    },
    async (source) => ({ ...(await source.describeIndex(name.table)), relations: [] }),
  );
}

export function describeQuery(context: Context, id: string, sql: string): Promise<TableDetails> {
  return readCatalog(context, id, async (source) =>
    // No row is read, so a policy has nothing to hide.
    withRelations(source, await source.under('apply').read((client) => readQuery(client, sql))),
  );
}

async function withRelations(source: Database, table: Table): Promise<TableDetails> {
  const keyed = table.foreignKeys.flatMap(({ from, to }) => [from, to]);
  const listed = table.columns.some(holdsKeys) ? await listTables(source) : [];
  const named = table.columns.flatMap((column) => namedTable(table, column, listed) ?? []);
  const naming = await listKeyHolders(source, rowName(table).replaceAll('_', ''));
  const neighbours = await describeTables(source, uniqBy([...keyed, ...named, ...naming], tableId));
  return { ...table, relations: discoverRelations(table, neighbours) };
}

export async function suggestIndexes(
  context: Context,
  id: string,
  { tables, mirror }: { tables: TableName[]; mirror?: boolean },
): Promise<IndexEntry[]> {
  const described = await readCatalog(
    context,
    id,
    async (source) => {
      const found = await describeTables(source, tables);
      return tables.map((name) => pickTable(found, name));
    },
    (source) => pLimit(4).map(tables, ({ table }) => source.describeIndex(table)),
  );
  return described.map(mirror ? mirrorEntry : startingEntry);
}

async function readCatalog<Result>(
  context: Context,
  id: string,
  read: (source: Database) => Promise<Result>,
  onEngine?: (source: EngineSource) => Promise<Result>,
): Promise<Result> {
  requireRole(context, 'editor');
  return withSource(context.store, { id, purpose: 'catalog' }, read, onEngine);
}

/** Columns that the role may not read are left out, since no mapping could use them. */
function pickTable(tables: SourceTable[], name: TableName): Table {
  const table = tables.find((candidate) => sameTable(candidate, name));
  if (table) return { ...table, columns: table.columns.filter(({ readable }) => readable) };
  throw new IndexloomError('not_found', `The source has no table or view "${name.table}" in schema "${name.schema}".`, {
    remedy: 'Names are taken exactly as written, capitals included.',
  });
}
