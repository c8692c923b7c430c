import { z } from 'zod';
import { LIMITS } from '../definition/limits';
import { label } from '../definition/primitives';
import { problemSchema } from '../errors';
import { foreignFileSchema, IMPORT_ENGINES, IMPORT_TOOLS, importNoteSchema } from '../import/conversion';
import { endpoint, uuidParams } from './endpoint';
import { changesSchema, costSchema } from './releases';

const action = z.enum(['create', 'update', 'none']);

const connectionChangeSchema = z.object({
  name: z.string(),
  action,
  keys: z.array(z.string()).describe('Those that change. Their values are not given, since they may be secrets.'),
  sharedWith: z.array(z.string()).describe('The other pipelines that the change reaches.'),
  consequences: z.array(z.string()).describe('What the change does that needs `changeConnections`, in sentences.'),
});
export type ConnectionChange = z.infer<typeof connectionChangeSchema>;

const appliedSchema = z.object({
  dryRun: z.boolean(),
  pipeline: z.object({
    id: z.uuid().optional().describe('Absent when a dry run would create the pipeline.'),
    name: z.string(),
    version: z.int(),
    action,
  }),
  connections: z.array(connectionChangeSchema),
  changes: z.array(z.object({ change: z.enum(['added', 'removed', 'changed', 'moved']), text: z.string() })),
  before: z.string().describe('The pipeline as YAML; empty when it is new.'),
  after: z.string(),
  rebuilds: z.array(z.string()).describe('The entries whose indexes must, or may have to, be built again.'),
  costs: z.array(costSchema).describe('What it takes to bring each index that serves to this version.'),
  documents: changesSchema.shape.indexes
    .optional()
    .describe('In a dry run: what the edit does to a sample of the documents.'),
  liveRunId: z.int().optional().describe('The live run that takes up the new version, and does the rebuilding.'),
  unsetVariables: z.array(z.string()).describe('Those that the file names, and that this process does not have.'),
  warnings: z.array(problemSchema),
  findings: z
    .array(problemSchema)
    .describe('Where the mapping does not fit the source, or that the source could not be asked.'),
});
export type Applied = z.infer<typeof appliedSchema>;

export const applyFile = endpoint({
  method: 'POST',
  path: '/files/apply',
  summary: 'Save the connections and the pipeline of a pipeline file',
  description:
    'The same file twice changes nothing. Only an admin may apply a file that adds or changes a connection. ' +
    'A change with `consequences` is refused without `changeConnections`; a dry run lists them.',
  role: 'editor',
  body: z.strictObject({
    text: z.string().describe('YAML or JSON.'),
    dryRun: z.boolean().optional(),
    baseVersion: z
      .int()
      .min(0)
      .optional()
      .describe('Answers 409 `version_conflict` unless this is the newest version. 0 is none.'),
    changeConnections: z
      .boolean()
      .optional()
      .describe(
        'Allows the file to move a connection that another pipeline or a live run uses, or to discard a stored secret.',
      ),
  }),
  response: appliedSchema,
});

export const exportFile = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/export',
  summary: 'Get a pipeline as a file, with references in place of its secrets',
  role: 'editor',
  params: uuidParams,
  produces: 'application/yaml',
});

export const getFileSchema = endpoint({
  method: 'GET',
  path: '/pipeline.schema.json',
  summary: 'Get the JSON Schema of the pipeline file',
  role: 'public',
  response: z.record(z.string(), z.unknown()),
});

const importRequestSchema = z.strictObject({
  tool: z.enum(IMPORT_TOOLS),
  files: z
    .array(foreignFileSchema)
    .min(1)
    .max(LIMITS.indexes + 1)
    .describe("PGSync's `schema.json`; or `flusso.toml` with its schema files, or schema files alone."),
  name: label.optional().describe('For the pipeline.'),
  engine: z
    .enum(IMPORT_ENGINES)
    .optional()
    .describe('What the tool writes to. Default: the type of `destination`, or `opensearch`.'),
  source: label.optional().describe('A stored connection: it supplies types and joins, and becomes the source.'),
  destination: label.optional().describe("A stored connection, to take the place of the tool's own."),
});
export type ImportRequest = z.output<typeof importRequestSchema>;

const importedSchema = z.object({
  text: z.string().describe('A pipeline file. The notes stand at its top, as comments.'),
  notes: z.array(importNoteSchema),
  problems: z.array(problemSchema).describe('What must still be mended in the file.'),
});
export type Imported = z.output<typeof importedSchema>;

export const importFiles = endpoint({
  method: 'POST',
  path: '/files/import',
  summary: "Convert PGSync's or flusso's configuration to a pipeline file; nothing is saved",
  role: 'editor',
  body: importRequestSchema,
  response: importedSchema,
});
