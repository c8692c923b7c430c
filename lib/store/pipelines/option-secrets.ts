import { randomUUID } from 'node:crypto';
import { and, eq, inArray, sql } from 'drizzle-orm';
import { attempt } from 'es-toolkit';
import type { IndexEntry, Pipeline } from '@/lib/model/definition/pipeline';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { HIDDEN, mapOptions, mapSecrets, secretsOfEntry } from '@/lib/model/engines/option-secrets';
import { decrypt, encrypt } from '../encryption';
import { generations } from '../schema/generations';
import { optionSecrets, pipelineVersions } from '../schema/pipelines';
import { runEvents, runs, runTargets } from '../schema/runs';
import { inTransaction, type Db, type Store } from '../store';

/** Ids by the secret's text. */
type Ids = Map<string, string>;

const VERSIONS_AT_ONCE = 50;
/** A shorter text would be found all over the history, and is no key to anything. */
const SHORTEST_ERASED = 6;

export function sealedIds({ indexes }: Pipeline): string[] {
  return indexes.flatMap(secretsOfEntry).flatMap(({ value }) => (isSealed(value) ? [value.sealed] : []));
}

function isSealed(value: unknown): value is { sealed: string } {
  return typeof value === 'object' && value !== null && 'sealed' in value;
}

export async function findOptionSecrets(db: Db, ids: string[]): Promise<(typeof optionSecrets.$inferSelect)[]> {
  // As text, since an id comes from a definition and need not be a UUID.
  return ids.length > 0
    ? db
        .select()
        .from(optionSecrets)
        .where(inArray(sql`${optionSecrets.id}::text`, ids))
    : [];
}

export async function unsealOption({ db, secret }: Store, id: string): Promise<string | undefined> {
  const [row] = await findOptionSecrets(db, [id]);
  return row && decrypt(secret, row.sealedValue);
}

/**
 * Stores each secret that is written out in the options, and gives the definition with references in their place. One
 * that `previous` had keeps its id, so that applying a file again changes nothing. `written` has the ids of them all.
 */
export async function sealOptions(
  store: Store,
  definition: Pipeline,
  previous?: Pipeline,
): Promise<{ definition: Pipeline; written: Set<string> }> {
  if (definition.indexes.flatMap(secretsOfEntry).every(({ value }) => typeof value !== 'string')) {
    return { definition, written: new Set() };
  }
  const known: Ids = new Map();
  for (const { id, sealedValue } of await findOptionSecrets(store.db, previous ? sealedIds(previous) : [])) {
    const [, text] = attempt(() => decrypt(store.secret, sealedValue));
    if (text !== null) known.set(text, id);
  }
  const ids: Ids = new Map();
  const indexes = definition.indexes.map((entry) => sealEntry(entry, ids, known));
  await insertSecrets(store, ids);
  return { definition: { ...definition, indexes }, written: new Set(ids.values()) };
}

function sealJson(options: JsonObject, ids: Ids, known?: Ids): JsonObject {
  return mapSecrets(options, ({ value }) => {
    if (typeof value !== 'string') return value;
    const id = ids.get(value) ?? known?.get(value) ?? randomUUID();
    ids.set(value, id);
    return { sealed: id };
  });
}

function sealEntry(entry: IndexEntry, ids: Ids, known?: Ids): IndexEntry {
  return mapOptions(entry, (options) => sealJson(options, ids, known));
}

async function insertSecrets({ db, secret }: Store, ids: Ids): Promise<void> {
  for (const [text, id] of ids) {
    await db
      .insert(optionSecrets)
      .values({ id, sealedValue: encrypt(secret, text) })
      .onConflictDoNothing();
  }
}

/** Part of migrating: versions and plans may hold secrets in clear, and the history may quote them. Safe to repeat. */
export function sealStoredOptions(whole: Store): Promise<void> {
  return inTransaction(whole, async (store) => {
    const ids: Ids = new Map();
    await sealVersions(store.db, ids);
    if (ids.size === 0) return;
    await sealPlans(store.db, ids);
    await insertSecrets(store, ids);
    for (const text of ids.keys()) if (text.length >= SHORTEST_ERASED) await eraseFromHistory(store.db, text);
  });
}

async function sealVersions(db: Db, ids: Ids): Promise<void> {
  const { pipelineId, version, definition } = pipelineVersions;
  for (let offset = 0; ; offset += VERSIONS_AT_ONCE) {
    const rows = await db
      .select({ pipelineId, version, definition })
      .from(pipelineVersions)
      .where(sql`${definition}::text like '%"options"%'`)
      .orderBy(pipelineId, version)
      .limit(VERSIONS_AT_ONCE)
      .offset(offset);
    for (const row of rows) {
      const indexes = row.definition.indexes.map((entry) => sealEntry(entry, ids));
      if (JSON.stringify(indexes) === JSON.stringify(row.definition.indexes)) continue;
      await db
        .update(pipelineVersions)
        .set({ definition: { ...row.definition, indexes } })
        .where(and(eq(pipelineId, row.pipelineId), eq(version, row.version)));
    }
    if (rows.length < VERSIONS_AT_ONCE) return;
  }
}

/** A plan's notes were logged when it was made, and may quote a secret. */
async function sealPlans(db: Db, ids: Ids): Promise<void> {
  for (const { id, plan } of await db.select().from(generations)) {
    const entries = plan.entries.map((entry) => sealEntry(entry, ids));
    if (JSON.stringify(entries) === JSON.stringify(plan.entries)) continue;
    const sealed: IndexPlan = { ...plan, entries, mapping: sealJson(plan.mapping, ids), notes: [] };
    await db.update(generations).set({ plan: sealed }).where(eq(generations.id, id));
  }
}

async function eraseFromHistory(db: Db, text: string): Promise<void> {
  const quoted = JSON.stringify(text).slice(1, -1);
  const erased = sql`replace(replace(${runEvents.message}, ${quoted}, ${HIDDEN}), ${text}, ${HIDDEN})`;
  await db
    .update(runEvents)
    .set({ message: erased })
    .where(sql`${runEvents.message} <> ${erased}`);
  for (const table of [runs, runTargets]) {
    const quoting = await db
      .select({ id: table.id, error: table.error })
      .from(table)
      .where(sql`strpos(${table.error}::text, ${quoted}) > 0`);
    for (const { id, error } of quoting) {
      const hide = (key: string, value: unknown): unknown =>
        key === 'message' ? String(value).replaceAll(text, HIDDEN) : value;
      await db
        .update(table)
        .set({ error: JSON.parse(JSON.stringify(error, hide)) as typeof error })
        .where(eq(table.id, id));
    }
  }
}

/** Those that no version names any more, since their pipelines were deleted. */
export async function deleteUnusedOptionSecrets(db: Db): Promise<void> {
  await db.delete(optionSecrets).where(sql`not exists (
    select from ${pipelineVersions} where strpos(${pipelineVersions.definition}::text, ${optionSecrets.id}::text) > 0)`);
}
