import { uniqBy } from 'es-toolkit';
import type { KnownColumns } from '@/lib/model/api/catalog';
import { tableOf } from '@/lib/model/definition/relation';
import { entryPath, levelAt, outline } from '@/lib/model/edits/outline';
import { tableId } from '@/lib/model/suggestions/table-names';
import { describeTables } from '@/lib/sources/postgres/catalog/describe-tables';
import { loadKnownColumns, saveKnownColumns } from '@/lib/store/pipelines/known-columns';
import { getPipeline, loadVersion } from '@/lib/store/pipelines/pipelines';
import { withSource } from '../connections/with-source';
import { requireRole, type Context } from '../context';

export async function getKnownColumns(context: Context, pipelineId: string): Promise<KnownColumns[]> {
  requireRole(context, 'editor');
  await getPipeline(context.store.db, pipelineId);
  return loadKnownColumns(context.store.db, pipelineId);
}

export async function noteKnownColumns(context: Context, pipelineId: string): Promise<KnownColumns[]> {
  requireRole(context, 'editor');
  const { definition, connectionIds } = await loadVersion(context.store.db, pipelineId);
  const names = definition.indexes.flatMap((entry, position) => [
    tableOf(entry),
    ...outline(definition, entryPath(position)).map(({ path }) => levelAt(definition, path).table),
  ]);
  const id = connectionIds[definition.source] ?? '';
  // A sample of an index may lack any attribute, so there none is announced as new.
  const tables = await withSource(
    context.store,
    { id, purpose: 'catalog' },
    (source) => describeTables(source, uniqBy(names, tableId)),
    async () => [],
  );
  const known = tables.map(({ schema, table, columns }) => ({
    schema,
    table,
    columns: columns.map(({ name }) => name),
  }));
  await saveKnownColumns(context.store.db, pipelineId, known);
  return known;
}
