import { json } from 'drizzle-orm/pg-core';
import type { KnownColumns } from '@/lib/model/api/catalog';
import { app } from './namespace';
import { pipelineId } from './pipelines';

/** What a pipeline's tables held at its last save, so that a new column can be told from one left out on purpose. */
export const knownColumns = app.table('known_columns', {
  pipelineId: pipelineId().primaryKey(),
  tables: json().$type<KnownColumns[]>().notNull(),
});
