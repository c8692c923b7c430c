import { stringify } from 'csv-stringify/sync';
import type { RejectionFilter } from '@/lib/model/api/rejections';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { audit, requireRole, type Context } from '../context';
import { listRejections } from './list-rejections';

const COLUMNS = ['time', 'run', 'destination', 'index', 'key', 'document_id', 'code', 'field', 'reason', 'document'];
const ROWS_PER_QUERY = 200;

// Every cell is quoted: a spreadsheet that splits at semicolons would otherwise find a formula inside one.
const CSV = { quoted: true, escape_formulas: true, record_delimiter: 'windows' } as const;

export async function exportRejections(
  context: Context,
  pipelineId: string,
  filter: RejectionFilter,
): Promise<{ text: AsyncIterable<string>; filename: string }> {
  requireRole(context, 'editor');
  const pipeline = await getPipeline(context.store.db, pipelineId);
  await audit(context, 'rejections.export', pipeline);
  return { text: lines(context, pipelineId, filter), filename: `${pipeline.name} rejections.csv` };
}

async function* lines(context: Context, pipelineId: string, filter: RejectionFilter): AsyncIterable<string> {
  // Without the byte-order mark, Excel does not read the file as UTF-8.
  yield stringify([COLUMNS], { ...CSV, bom: true });
  let cursor: number | undefined;
  do {
    const { items, nextCursor } = await listRejections(context, pipelineId, {
      ...filter,
      cursor,
      limit: ROWS_PER_QUERY,
    });
    const rows = items.map(({ at, runId, destination, entry, key, documentId, code, field, reason, document }) => [
      ...[at.toISOString(), runId, destination, entry, JSON.stringify(key)],
      ...[documentId, code, field, reason, document],
    ]);
    yield stringify(rows, CSV);
    cursor = nextCursor === null ? undefined : Number(nextCursor);
  } while (cursor !== undefined);
}
