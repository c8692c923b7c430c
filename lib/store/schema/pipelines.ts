import { integer, json, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import type { KnownColumns } from '@/lib/model/api/catalog';
import type { Comment } from '@/lib/model/definition/comments';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { app, now } from './namespace';

export const pipelines = app.table('pipelines', {
  id: uuid().primaryKey().defaultRandom(),
  name: text().notNull().unique(),
  /** The newest version. */
  version: integer().notNull(),
  createdAt: now(),
  updatedAt: now(),
});

export const pipelineId = () =>
  uuid()
    .notNull()
    .references(() => pipelines.id, { onDelete: 'cascade' });

/** Rows are never updated. */
export const pipelineVersions = app.table(
  'pipeline_versions',
  {
    pipelineId: pipelineId(),
    version: integer().notNull(),
    // Not jsonb, which would reorder the keys of an exported file.
    definition: json().$type<Pipeline>().notNull(),
    /** The id behind each connection name in the definition, so that a rename leaves old versions whole. */
    connectionIds: json().$type<Record<string, string>>().notNull(),
    /** What people wrote in the YAML view, by the place that it stands at. */
    comments: json().$type<Comment[]>(),
    author: text().notNull(),
    note: text(),
    createdAt: now(),
  },
  (table) => [primaryKey({ columns: [table.pipelineId, table.version] })],
);

/** What a pipeline's tables held at its last save, so that a new column can be told from one left out on purpose. */
export const knownColumns = app.table('known_columns', {
  pipelineId: pipelineId().primaryKey(),
  tables: json().$type<KnownColumns[]>().notNull(),
});

/** Secrets that were written in a pipeline's options. Versions and plans hold `{ sealed: id }` in their place. */
export const optionSecrets = app.table('option_secrets', {
  id: uuid().primaryKey(),
  sealedValue: text().notNull(),
  createdAt: now(),
});
