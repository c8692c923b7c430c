import { z } from 'zod';
import { pipelineSchema } from '../definition/pipeline';
import { label } from '../definition/primitives';
import { WORKS } from '../engines/work';
import { testResultSchema, verdictSchema } from '../runs/release';
import { endpoint, timestamp, uuidParams } from './endpoint';
import { runSchema } from './runs';

const index = label.optional().describe("An entry's name, or its index's. Without it, all of them.");
const act = { method: 'POST', role: 'editor', params: uuidParams } as const;

const standingSchema = z.object({
  version: z.int(),
  requested: z.boolean().describe('Someone has asked for it to serve.'),
});
const releasesSchema = z.object({
  destination: z.string(),
  index: z.string(),
  entries: z.array(z.string()),
  version: z.int().nullable().describe('The version that serves.'),
  held: standingSchema.extend({ verdict: verdictSchema }).nullable(),
  previous: standingSchema
    .extend({
      keepUntil: timestamp,
      following: z.boolean().describe('Live sync keeps it fresh. Otherwise a pass does, before it serves.'),
      removedFields: z.array(z.string()).describe('Those that it holds, and the version that serves does not.'),
    })
    .nullable(),
  tunedFrom: z.int().nullable().describe('The version before its settings were last changed in place.'),
});
export type IndexReleases = z.output<typeof releasesSchema>;

export const listReleases = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/releases',
  summary: "List each index's held release, with what the gates found, and what it can be rolled back to",
  role: 'editor',
  params: uuidParams,
  response: z.object({ items: z.array(releasesSchema) }),
});

const rolloutSchema = z.object({
  version: z.int().describe('The one that live sync follows, or else the newest.'),
  liveRunId: z.int().nullable(),
  state: z.enum(['serving', 'held', 'pending']).describe('`held` once nothing but a held or declined release is left.'),
  reasons: z.array(z.string()).describe('Why it is held.'),
  serving: z.array(
    z.object({
      id: z.int(),
      destination: z.string(),
      index: z.string(),
      version: z.int(),
      declined: z.boolean().describe('The last change of its settings was undone, or its release was discarded.'),
      passReason: z.string().nullable(),
    }),
  ),
  requested: z.array(z.int()).describe('The ids that a promotion or a rollback has yet to switch to.'),
});
export type Rollout = z.output<typeof rolloutSchema>;

export const getRollout = endpoint({
  method: 'GET',
  path: '/pipelines/{id}/rollout',
  summary: 'Say whether every index serves the version that was applied last',
  role: 'editor',
  params: uuidParams,
  response: rolloutSchema,
});

const requestedSchema = runSchema.extend({
  generationIds: z.array(z.int()).describe('What is to serve, by its ids in the rollout.'),
});

const choiceSchema = z.strictObject({
  index,
  destination: label.optional(),
  version: z.int().positive().optional().describe('Only an index of this version.'),
});
export type ReleaseChoice = z.output<typeof choiceSchema>;

export const promoteRelease = endpoint({
  ...act,
  path: '/pipelines/{id}/promote',
  summary: 'Serve a held release, whatever the gates said',
  description: 'Answers with the run that does it: live sync, or else a release run.',
  body: choiceSchema,
  response: requestedSchema,
  status: 202,
});

export const rollBack = endpoint({
  ...act,
  path: '/pipelines/{id}/rollback',
  summary: 'Take back the last release, and save what it replaced as a new version',
  description: 'Answers with the run that does it. With `version`, goes back to that one, if it is still kept.',
  body: choiceSchema.omit({ destination: true }),
  response: requestedSchema,
  status: 202,
});

const kind = z.enum(['held', 'previous']);
export const discardRelease = endpoint({
  ...act,
  path: '/pipelines/{id}/discard',
  summary: 'Drop a held release or, where there is none, the previous index',
  body: choiceSchema.extend({ kind: kind.optional().describe('Only this kind.') }),
  response: z.object({
    items: z.array(z.object({ kind, destination: z.string(), index: z.string(), version: z.int() })),
  }),
});

export const costSchema = z.object({
  destination: z.string(),
  index: z.string(),
  entries: z.array(z.string()),
  work: z.enum(WORKS).describe('`pass` compares every document first, and rebuilds only if one changes.'),
  exists: z.boolean().describe('False for an index that has yet to be built.'),
  expectedMs: z.number().nullable().describe('How long its last load took.'),
});
export type Cost = z.output<typeof costSchema>;

const entryChangesSchema = z.object({
  index: z.string().describe("The entry's name."),
  servingVersion: z.int().nullable(),
  sampled: z.boolean().describe('Only the first and the last rows were compared.'),
  compared: z.number(),
  added: z.number(),
  removed: z.number(),
  changed: z.number(),
  fields: z.array(z.object({ field: z.string(), changed: z.number() })).describe('In how many documents each changes.'),
  examples: z.array(
    z.object({
      key: z.array(z.string()),
      change: z.enum(['added', 'removed', 'changed']),
      differences: z.array(z.object({ path: z.string(), before: z.string().optional(), after: z.string().optional() })),
    }),
  ),
  caveat: z.string().optional().describe('Why the documents could not be compared.'),
});
export type EntryChanges = z.output<typeof entryChangesSchema>;

export const changesSchema = z.object({ indexes: z.array(entryChangesSchema), costs: z.array(costSchema) });
export type ChangeReport = z.output<typeof changesSchema>;
const all = z.boolean().optional().describe('Compare every row, and not a sample.');

export const previewChanges = endpoint({
  ...act,
  path: '/pipelines/{id}/changes',
  summary: 'Show what a definition would do to the documents that serve, and what that would cost',
  body: z.strictObject({
    definition: pipelineSchema.describe('It need not be saved.'),
    index: label.optional().describe('The entry to compare. Without it, those whose documents may change.'),
    all,
  }),
  response: changesSchema,
});

export const diffFile = endpoint({
  method: 'POST',
  path: '/files/diff',
  summary: 'The same for every entry of a pipeline file; nothing is saved',
  role: 'editor',
  body: z.strictObject({ text: z.string(), all }),
  response: changesSchema,
});

const testedSchema = z.object({
  passed: z.boolean(),
  indexes: z.array(z.object({ destination: z.string(), index: z.string(), results: z.array(testResultSchema) })),
});
export type Tested = z.output<typeof testedSchema>;

export const runSearchTests = endpoint({
  ...act,
  path: '/pipelines/{id}/tests',
  summary: "Run the newest version's search tests on the indexes that serve",
  response: testedSchema,
});

export const testFile = endpoint({
  method: 'POST',
  path: '/files/test',
  summary: "Run a file's search tests on the indexes that serve its pipeline",
  role: 'editor',
  body: z.strictObject({ text: z.string() }),
  response: testedSchema,
});
