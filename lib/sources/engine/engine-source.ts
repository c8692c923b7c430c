// An index of any engine, as a source. It has no log and no cursors, so changes are found by passes.
import { openWriter } from '@/lib/destinations/open-writer';
import type { Table, TableSummary } from '@/lib/model/catalog';
import type { EngineType, ResolvedConnection } from '@/lib/model/connections/connection';
import { engineOf } from '@/lib/model/engines/engine-of';
import { IndexloomError } from '@/lib/model/errors';
import { noLogError } from '@/lib/model/validation/validate-source';
import type { Source } from '../feed';
import type { SourceOptions } from '../open-source';
import { SAMPLED_DEPTH, SAMPLED_DOCUMENTS, schemaOf, survey, tableOfIndex } from './attributes';
import { indexFeed } from './index-feed';
import { noSuchIndex } from './rows';

/** For a run. A person gets the writer's own short limits. */
const READING = { requestTimeoutMs: 60_000, maxRetries: 2 };

export interface EngineSource extends Source {
  listIndexes(): Promise<TableSummary[]>;
  /** From its schema, and from its first documents. */
  describeIndex(name: string): Promise<Table>;
}

export function openEngineSource(
  connection: ResolvedConnection<EngineType>,
  { thorough }: SourceOptions,
): EngineSource {
  if (!engineOf(connection.type).stores)
    throw new IndexloomError(
      'wrong_connection_type',
      `"${connection.name}" keeps no documents, so it cannot be a source.`,
    );
  const [writer, closing] = [openWriter(connection, thorough ? READING : undefined), new AbortController()];

  return {
    async bind(entry) {
      const existing = entry.table === undefined ? undefined : await writer.inspect(entry.table, { gently: true });
      const schema = schemaOf(writer.type, existing ?? { physicalName: '', documents: 0, mapping: {} });
      // An attribute that only the last document has must not be lost.
      if (existing && entry.allColumns)
        await survey(
          writer,
          entry,
          schema,
          closing.signal,
          thorough && !schema.closed ? Infinity : SAMPLED_DOCUMENTS,
          0,
        );
      return indexFeed(writer, entry, existing, schema, closing.signal);
    },
    origin: async () => ({
      address: writer.address,
      database: writer.address,
      position: '0',
      timeline: null,
      horizon: '0',
    }),
    numberColumns: async (entries) => entries.map(() => undefined),
    openLog() {
      throw noLogError();
    },
    awaitCapture: async () => undefined,
    listIndexes: async () =>
      (await writer.list()).sort().map((table) => ({ schema: 'public', table, kind: 'table', rows: null })),
    async describeIndex(name) {
      const existing = await writer.inspect(name, { gently: true });
      if (!existing) throw new IndexloomError('not_found', noSuchIndex(name).message);
      const schema = schemaOf(writer.type, existing);
      await survey(writer, { table: name }, schema, closing.signal, SAMPLED_DOCUMENTS, SAMPLED_DEPTH);
      return tableOfIndex(name, writer.type, existing.documents, schema);
    },
    async close() {
      closing.abort();
      await writer.close();
    },
  };
}
