import type { ResolvedConnection } from '@/lib/model/connections/connection';
import type { PipelineFile } from '@/lib/model/definition/pipeline';
import type { TableName } from '@/lib/model/definition/relation';
import { IndexloomError } from '@/lib/model/errors';
import {
  Notes,
  type Converter,
  type ForeignFile,
  type ImportNote,
  type ImportTool,
} from '@/lib/model/import/conversion';
import { convertFlusso } from '@/lib/model/import/flusso/convert-flusso';
import { convertPgsync } from '@/lib/model/import/pgsync/convert-pgsync';
import { describeTables } from '@/lib/sources/postgres/catalog/describe-tables';
import { usingDatabase } from '../files/using-source';

const CONVERTERS: Record<ImportTool, Converter> = { pgsync: convertPgsync, flusso: convertFlusso };

/** With a source it converts twice: first to learn which tables the files name, then with those tables in hand. */
export async function convertFiles(
  { tool, files: [main, ...others], name }: { tool: ImportTool; files: ForeignFile[]; name?: string },
  source?: ResolvedConnection<'postgres'>,
): Promise<{ file: PipelineFile; notes: ImportNote[] }> {
  if (!main || (tool === 'pgsync' && others.length > 0)) {
    throw new IndexloomError('invalid_usage', 'PGSync has one schema.json; import one file at a time.');
  }
  const idOf = ({ schema, table }: TableName): string => JSON.stringify([schema, table]);
  const convert = (catalog: Parameters<Converter>[1]): { file: PipelineFile; notes: ImportNote[] } => {
    const notes = new Notes();
    const { pipeline, ...file } = CONVERTERS[tool]([main, ...others], catalog, notes);
    return { file: { ...file, pipeline: { ...pipeline, name: name ?? pipeline.name } }, notes: notes.list };
  };

  const wanted = new Map<string, TableName>();
  const offline = convert(({ schema, table }) => void wanted.set(idOf({ schema, table }), { schema, table }));
  if (!source) return offline;
  const described = await usingDatabase(source, 'import', (opened) => describeTables(opened, [...wanted.values()]));
  const tables = new Map(described.map((table) => [idOf(table), table]));
  const converted = convert((table) => tables.get(idOf(table)));
  for (const [id, { schema, table }] of wanted) {
    if (!tables.has(id))
      converted.notes.push({
        kind: 'guessed',
        place: '',
        message: `All of ${schema}.${table}, which the source does not have.`,
      });
  }
  return converted;
}
