import { z } from 'zod';
import { tableSchema, tableSummarySchema } from '../catalog';
import { LIMITS } from '../definition/limits';
import { indexSchema } from '../definition/pipeline';
import { exactName, sqlText } from '../definition/primitives';
import { foundRelationSchema } from '../suggestions/relations';
import { endpoint, uuidParams } from './endpoint';

const tableName = z.strictObject({ schema: exactName.default('public'), table: exactName });

const tableDetailsSchema = tableSchema.extend({ relations: z.array(foundRelationSchema) });
export type TableDetails = z.infer<typeof tableDetailsSchema>;

const knownColumnsSchema = z.object({ schema: z.string(), table: z.string(), columns: z.array(z.string()) });
export type KnownColumns = z.infer<typeof knownColumnsSchema>;

export const listTables = endpoint({
  method: 'GET',
  path: '/connections/{id}/tables',
  summary: 'List the tables and views that a source may read',
  role: 'editor',
  params: uuidParams,
  response: z.object({ items: z.array(tableSummarySchema) }),
});

export const getTable = endpoint({
  method: 'GET',
  path: '/connections/{id}/table',
  summary: "Get a table's columns, keys and relations",
  role: 'editor',
  params: uuidParams,
  query: tableName,
  response: tableDetailsSchema,
});

export const describeQuery = endpoint({
  method: 'POST',
  path: '/connections/{id}/query-columns',
  summary: 'Get the columns of a SELECT, and the relations that their names suggest',
  description: "It is checked as an entry's `sql` is. No row is read.",
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ sql: sqlText }),
  response: tableDetailsSchema,
});

export const suggestIndexes = endpoint({
  method: 'POST',
  path: '/connections/{id}/starting-indexes',
  summary: 'Suggest an index entry for each table',
  description:
    'With `mirror` the entries use `allColumns`; without it, fields are listed and flagged. Nothing is saved.',
  role: 'editor',
  params: uuidParams,
  body: z.strictObject({ tables: z.array(tableName).min(1).max(LIMITS.indexes), mirror: z.boolean().optional() }),
  response: z.object({ items: z.array(indexSchema) }),
});

export const getKnownColumns = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/known-columns',
  summary: 'Get the columns that the mapped tables had when last noted',
  role: 'editor',
  params: uuidParams,
  response: z.object({ items: z.array(knownColumnsSchema) }),
});

export const noteKnownColumns = endpoint({
  method: 'PUT',
  path: '/pipelines/{id}/known-columns',
  summary: 'Note the columns that the mapped tables have now',
  description: 'The editor does this with each save, and offers the columns that appear afterwards.',
  role: 'editor',
  params: uuidParams,
  response: z.object({ items: z.array(knownColumnsSchema) }),
});
