import { uniqBy } from 'es-toolkit';
import type { ImportRequest } from '@/lib/model/api/files';
import type { Table } from '@/lib/model/catalog';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { PipelineFile } from '@/lib/model/definition/pipeline';
import type { TableName } from '@/lib/model/definition/relation';
import { IndexloomError } from '@/lib/model/errors';
import { didYouMean } from '@/lib/model/file/nearest';
import { Notes, type Converter, type ImportNote, type ImportTool } from '@/lib/model/import/conversion';
import { convertFlusso } from '@/lib/model/import/flusso/convert-flusso';
import { forElasticsearch } from '@/lib/model/import/for-elasticsearch';
import { convertPgsync } from '@/lib/model/import/pgsync/convert-pgsync';
import { shortName, tableId } from '@/lib/model/suggestions/table-names';
import { usesOf, type Use } from '@/lib/sources/postgres/bind/uses';
import { describeTables } from '@/lib/sources/postgres/catalog/describe-tables';
import { listTables } from '@/lib/sources/postgres/catalog/list-tables';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { usingDatabase } from '../files/using-source';

const CONVERTERS: Record<ImportTool, Converter> = { pgsync: convertPgsync, flusso: convertFlusso };

/** With a source it converts twice: first to learn which tables the files name, then with those tables in hand. */
export async function convertFiles(
  { tool, files: [main, ...others], name, engine }: Omit<ImportRequest, 'source' | 'destination'>,
  source?: ResolvedConnection<'postgres'>,
): Promise<{ file: PipelineFile; notes: ImportNote[] }> {
  if (!main || (tool === 'pgsync' && others.length > 0)) {
    throw new IndexloomError('invalid_usage', 'PGSync has one schema.json; import one file at a time.');
  }
  const convert = (catalog: Parameters<Converter>[1]): { file: PipelineFile; notes: ImportNote[] } => {
    const notes = new Notes();
    const converted = CONVERTERS[tool]([main, ...others], catalog, notes);
    const { pipeline, ...file } = engine === 'elasticsearch' ? forElasticsearch(converted) : converted;
    return { file: { ...file, pipeline: { ...pipeline, name: name ?? pipeline.name } }, notes: notes.list };
  };

  const asked: TableName[] = [];
  const offline = convert((name) => void asked.push(name));
  if (!source) return offline;
  const wanted = uniqBy([...asked, ...usesIn(offline.file).map(({ table }) => table)], tableId);
  const tables = await usingDatabase(source, 'import', (opened) => requireTables(opened, wanted));
  const converted = convert((name) => tables.get(tableId(name)));
  for (const use of usesIn(converted.file)) {
    // A join that is guessed has its note, and may be mended in the file.
    if (use.kind !== 'column' || use.role === 'join') continue;
    const columns = tables.get(tableId(use.table))?.columns.map(({ name }) => name);
    if (columns && !columns.includes(use.column))
      throw lacking(`column "${use.column}" in ${shortName(use.table)}`, use.column, columns);
  }
  return converted;
}

function usesIn({ pipeline }: PipelineFile): Use[] {
  return pipeline.indexes.flatMap((entry) => [...usesOf(entry)]);
}

async function requireTables(source: Database, wanted: TableName[]): Promise<Map<string, Table>> {
  const tables = new Map((await describeTables(source, wanted)).map((table) => [tableId(table), table]));
  const absent = wanted.filter((name) => !tables.has(tableId(name))).map(shortName);
  if (absent.length === 0) return tables;
  const quoted = absent.map((name) => `"${name}"`).join(' or ');
  throw lacking(`table or view ${quoted}`, absent[0]!, (await listTables(source)).map(shortName));
}

function lacking(what: string, name: string, existing: string[]): IndexloomError {
  return new IndexloomError('invalid_file', `The source has no ${what}.`, {
    remedy:
      didYouMean(name, existing) ?? 'Check that the source is the database that this configuration was written for.',
  });
}
