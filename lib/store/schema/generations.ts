import { sql } from 'drizzle-orm';
import {
  bigint,
  bigserial,
  boolean,
  customType,
  index,
  integer,
  json,
  primaryKey,
  text,
  unique,
  uniqueIndex,
  uuid,
} from 'drizzle-orm/pg-core';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan, Swap } from '@/lib/model/engines/definition';
import type { Problem } from '@/lib/model/errors';
import {
  PENDING_CAUSES,
  WRITE_CAUSES,
  type ComparisonResult,
  type PatrolProgress,
  type SettingDrift,
  type Unfollowed,
} from '@/lib/model/runs/patrol';
import type { Declined, ReleaseRequest, TestRun, Verdict } from '@/lib/model/runs/release';
import type { CursorValues, Origin } from '@/lib/sources/feed';
import { app, moment, now } from './namespace';
import { pipelineId } from './pipelines';
import { runId } from './runs';

/** Which pipeline may write an index. */
export const indexOwners = app.table(
  'index_owners',
  {
    address: text().notNull(),
    indexName: text().notNull(),
    pipelineId: pipelineId(),
    /** Whether the documents under this name are the pipeline's own. */
    written: boolean().notNull().default(false),
    /** False once the pipeline has run without this index, which frees the name for others. */
    mapped: boolean().notNull().default(true),
  },
  (table) => [primaryKey({ columns: [table.address, table.indexName] })],
);

/** One physical index of one destination, filled by one version of the mapping. */
export const generations = app.table(
  'generations',
  {
    id: bigserial({ mode: 'number' }).primaryKey(),
    pipelineId: pipelineId(),
    /** The run that loaded it. Not a foreign key, since a generation outlives the history. */
    runId: bigint({ mode: 'number' }).notNull(),
    version: integer().notNull(),
    destination: text().notNull(),
    address: text().notNull(),
    indexName: text().notNull(),
    /** Unique across installs, for naming physical indexes. */
    token: text().notNull(),
    /** Where it stands while it does not serve. Null when the load writes to the index in place. */
    stagingName: text(),
    /** Changes only by `transition` and `abandonGenerations`. See lib/sync/generation/lifecycle.ts. */
    state: text({
      enum: ['preparing', 'loading', 'loaded', 'held', 'swapping', 'current', 'previous', 'dropping'],
    }).notNull(),
    /** A rebuild in place, which must also delete the documents that it did not write. */
    sweep: boolean().notNull().default(false),
    /** Fixed when the load starts, so that every worker builds the same documents. */
    plan: json().$type<IndexPlan>().notNull(),
    /** A write of unknown outcome may land until then, so a key delivered earlier is delivered again. */
    unsureUntil: moment(),
    /** Why it can no longer be kept right by following changes. */
    rebuildReason: text(),
    /** Since when it lacks changes that the log should have shown. This counts as lag. */
    staleSince: moment(),
    /** Why it is owed a pass, since when, and how often it has been told so. A pass clears only what it saw. */
    passReason: text(),
    passOwedSince: moment(),
    passMarks: integer().notNull().default(0),
    /** When its last complete pass or read-back began. */
    passedAt: moment(),
    /** The ledger is believed while this is the app database's present stamp. */
    ledgerStamp: text(),
    unfollowed: json().$type<Unfollowed[]>().notNull().default([]),
    comparison: json().$type<ComparisonResult>(),
    progress: json().$type<PatrolProgress>(),
    /** As the engine last counted them. */
    documents: bigint({ mode: 'number' }),
    countedAt: moment(),
    /** Of those, how many others wrote. */
    strangers: bigint({ mode: 'number' }).notNull().default(0),
    /** Settings that already differed from the plan when it began to serve, as an existing index's may. They are no drift. */
    keptSettings: json().$type<SettingDrift[]>(),
    settingsDrift: json().$type<SettingDrift[]>().notNull().default([]),
    /** Why it, or its successor, may become much smaller: the log showed a TRUNCATE, or a user agreed. */
    loss: text({ enum: ['logged', 'allowed'] }),
    /** Null when an earlier release loaded it. */
    origin: json().$type<Origin>(),
    /** The columns of its `allColumns` tables, by number too, so that one is known again under another name. */
    columns: json().$type<{ entry: string; table: number; name: string; number: number }[]>().notNull().default([]),
    /** What the last check of its mapping against the source warned of. */
    warnings: json().$type<Problem[]>().notNull().default([]),
    /** Describes the source's catalog as the load found it. */
    fingerprint: text(),
    /** How far each cursor column has been read, and each column that is compared with the clock. */
    cursors: json().$type<CursorValues>(),
    /** What the gates said of it, or of the settings that it was last given. */
    verdict: json().$type<Verdict>(),
    request: json().$type<ReleaseRequest>(),
    /** Written before the engine is asked. `keepMs` is how long the outgoing index stays as the previous one. */
    swap: json().$type<Swap & { keepMs: number; isRelease: boolean }>(),
    /** Likewise for settings that are being changed in place: the mapping that is sent, and the one that undoes it. */
    tuning: json().$type<{ mapping: JsonObject; undo: JsonObject }>(),
    /** The version before its settings were last changed in place. */
    tunedFrom: integer(),
    /** The version that replaced it, or those settings. A rollback takes back the highest. */
    replacedBy: integer(),
    keepUntil: moment(),
    /** Rejections are listed only for what serves, so a pass must find its own again if it comes to serve. */
    hasRejected: boolean().notNull().default(false),
    declined: json().$type<Declined>(),
    /** The last run of its search tests while it served. */
    tests: json().$type<TestRun>(),
    loadMs: bigint({ mode: 'number' }),
    createdAt: now(),
    currentAt: moment(),
  },
  (table) => [
    index().on(table.pipelineId),
    uniqueIndex('generations_one_current')
      .on(table.pipelineId, table.address, table.indexName)
      .where(sql`state = 'current'`),
  ],
);

const generationId = () =>
  bigint({ mode: 'number' })
    .notNull()
    .references(() => generations.id, { onDelete: 'cascade' });

/** A load's units of work, and its checkpoints. A null bound is an open end. */
export const ranges = app.table(
  'ranges',
  {
    id: bigserial({ mode: 'number' }).primaryKey(),
    runId: runId(),
    generationId: generationId(),
    entry: text().notNull(),
    after: text(),
    upTo: text(),
    /** Whether workers other than the run's own may take it. */
    shared: boolean().notNull(),
    workerId: text(),
    leasedUntil: moment(),
    attempt: integer().notNull().default(0),
    done: boolean().notNull().default(false),
    /** What its latest attempt has added to the run's counts. */
    written: bigint({ mode: 'number' }).notNull().default(0),
    rejected: bigint({ mode: 'number' }).notNull().default(0),
  },
  (table) => [index().on(table.generationId, table.done, table.id), index().on(table.runId)],
);

/** Documents that must be built and written again. */
export const pendingKeys = app.table(
  'pending_keys',
  {
    /** Rises on every change, so that a key which changes during its delivery stays pending. */
    revision: bigserial({ mode: 'number' }).notNull(),
    /** Kept when the key changes again, so that a busy key cannot starve. */
    position: bigserial({ mode: 'number' }).notNull(),
    generationId: generationId(),
    entry: text().notNull(),
    key: text().notNull(),
    keyHash: text().notNull(),
    /** Set on a key that has been delivered, and only waits to be delivered once more. */
    repeatAt: moment(),
    changedAt: now(),
    cause: text({ enum: PENDING_CAUSES }).notNull().default('change'),
  },
  (table) => [
    index()
      .on(table.generationId, table.position)
      .where(sql`cause = 'change'`),
    unique().on(table.generationId, table.entry, table.keyHash),
    primaryKey({ columns: [table.generationId, table.position] }),
  ],
);

/** Compared byte by byte, which is several times faster than by a language's rules. */
const idText = customType<{ data: string }>({ dataType: () => 'text collate "C"' });

/** What the engine has confirmed. */
export const ledger = app.table(
  'ledger',
  {
    /** Not a foreign key: dropping a generation must not wait for a million rows to go. They are swept later. */
    generationId: bigint({ mode: 'number' }).notNull(),
    runId: bigint({ mode: 'number' }).notNull(),
    /** When it was last sent, confirmed or doubted. */
    at: now(),
    /** Null while the engine may hold anything under this id, or nothing. */
    hash: uuid(),
    documentId: idText().notNull(),
    entry: text().notNull(),
    /** Empty for a document that was found in the index, and whose id no key gives. */
    key: text().notNull(),
    cause: text({ enum: WRITE_CAUSES }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.generationId, table.documentId] })],
);

/** Documents of requests whose outcome is unknown. They go by the index, since such a request may land after a swap. */
export const doubts = app.table(
  'doubts',
  {
    pipelineId: pipelineId(),
    address: text().notNull(),
    indexName: text().notNull(),
    documentId: idText().notNull(),
    entry: text().notNull(),
    key: text().notNull(),
    at: now(),
    /** How often it has been read back since. */
    round: integer().notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.pipelineId, table.address, table.indexName, table.documentId] })],
);

/** A slot's location, and the WAL that it holds. A row from an older Indexloom gets its location from the next worker. */
const slotPlace = () => ({
  slot: text().notNull(),
  publication: text().notNull(),
  sourceId: text().notNull(),
  address: text(),
  database: text(),
  /** The source's connection as it was, so that the slot can be reached after that has been changed. */
  sealedConnection: text(),
  retainedBytes: bigint({ mode: 'number' }),
  measuredAt: moment(),
  unreadSince: moment(),
  /** Whichever process moves this forward is the one that looks at the slot. */
  lookedAt: now(),
});

/** What a live pipeline has made in its source, recorded first so that it can always be released. */
export const streams = app.table('streams', {
  pipelineId: pipelineId().primaryKey(),
  ...slotPlace(),
  /** The app database that this row was written in. A copy of the row finds itself in another. */
  install: json().$type<Record<'database' | 'startedAt' | 'listensAt', string>>(),
  /** Written before the slot is told, so a slot that is further on has been read by someone else. */
  acknowledged: bigint({ mode: 'bigint' }),
  /** The last commit that was captured, or else the slot's start. A log that lacks it has gone back. */
  lastCommitPosition: bigint({ mode: 'bigint' }),
  lastCommitTime: bigint({ mode: 'bigint' }),
});

/** Slots that no pipeline here reads any more, and that could not be dropped at the time. */
export const leftoverSlots = app.table('leftover_slots', {
  id: uuid().primaryKey().defaultRandom(),
  pipelineName: text().notNull(),
  ...slotPlace(),
  /** Another install may own it, so it is dropped only after going unread for a while. */
  shared: boolean().notNull(),
  /** Why the last attempt to drop it failed. */
  obstacle: text(),
  createdAt: now(),
});
