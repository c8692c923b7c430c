import { desc, or, sql } from 'drizzle-orm';
import { hasRole } from '@/lib/model/access';
import type { EngineType } from '@/lib/model/connections/connection';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { optionsOf, secretsOfEntry, type Reference } from '@/lib/model/engines/option-secrets';
import { secretUses, type SecretUse } from '@/lib/model/engines/secret-uses';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import { listConnections, type StoredConnection } from '@/lib/store/connections/connections';
import { findOptionSecrets, sealedIds, sealOptions } from '@/lib/store/pipelines/option-secrets';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { pipelineVersions } from '@/lib/store/schema/pipelines';
import type { Db } from '@/lib/store/store';
import type { Context } from '../context';

/** A valid definition as it is stored: with no secret in clear. Call it in the transaction that saves it. */
export async function protectOptionSecrets(
  { store, actor }: Context,
  given: Pipeline,
  pipelineId?: string,
): Promise<Pipeline> {
  if (given.indexes.every((entry) => optionsOf(entry).length === 0)) return given;
  const previous = pipelineId === undefined ? undefined : (await loadVersion(store.db, pipelineId)).definition;
  const { definition, written } = await sealOptions(store, given, previous);
  await assertStored(store.db, definition);
  if (!hasRole(actor, 'admin')) await assertUsedAsSaved(store.db, definition, written);
  return definition;
}

async function assertStored(db: Db, definition: Pipeline): Promise<void> {
  const stored = new Set((await findOptionSecrets(db, sealedIds(definition))).map(({ id }) => id));
  const message = 'This option names a secret that is not stored here, as in a file exported from another installation';
  const remedy = 'Write { env: NAME } or the secret itself in its place.';
  assertNoErrors(
    definition.indexes.flatMap((entry, position) =>
      secretsOfEntry(entry)
        .filter(({ value }) => typeof value === 'object' && 'sealed' in value && !stored.has(value.sealed))
        .map(({ path }) => errorAt(['indexes', position, ...path], 'unknown_secret', message, remedy)),
    ),
  );
}

/**
 * An engine sends a key to the address beside it. So an editor may use a secret that they did not write only as a saved
 * version does: in the same option, for the same destination, with the same settings around it.
 */
async function assertUsedAsSaved(db: Db, definition: Pipeline, written: Set<string>): Promise<void> {
  const connections = await listConnections(db);
  const idsByName = Object.fromEntries(connections.map(({ name, id }) => [name, id]));
  let unproven = usesOf(definition, idsByName, connections).filter(
    ({ reference }) => !('sealed' in reference && written.has(reference.sealed)),
  );
  const names = [...new Set(unproven.map(({ reference }) => nameOf(reference)))];
  const naming = or(...names.map((name) => sql`strpos(${pipelineVersions.definition}::text, ${name}) > 0`));
  for (let offset = 0; unproven.length > 0; offset++) {
    const { pipelineId, version, createdAt } = pipelineVersions;
    const [saved] = await db
      .select()
      .from(pipelineVersions)
      .where(naming)
      .orderBy(desc(createdAt), pipelineId, version)
      .limit(1)
      .offset(offset);
    if (!saved) throw refusal(unproven[0]!);
    const proven = new Set(usesOf(saved.definition, saved.connectionIds, connections).map(({ identity }) => identity));
    unproven = unproven.filter(({ identity }) => !proven.has(identity));
  }
}

function usesOf(definition: Pipeline, ids: Record<string, string>, connections: StoredConnection[]): SecretUse[] {
  const engines = new Map<string, { id: string; type: EngineType }>();
  for (const [name, id] of Object.entries(ids)) {
    const type = connections.find((connection) => connection.id === id)?.settings.type;
    if (type && type !== 'postgres') engines.set(name, { id, type });
  }
  return secretUses(definition, engines);
}

function nameOf(reference: Reference): string {
  return 'env' in reference ? reference.env : reference.sealed;
}

function refusal({ reference, option }: SecretUse): IndexloomError {
  const source = 'env' in reference ? reference.env : 'a stored secret';
  const message = `Only an admin may take ${option} from ${source} with settings or a destination that no saved version has for it.`;
  return new IndexloomError('forbidden', message, {
    remedy: 'Ask an admin to save this change, or write the secret itself, which is then stored encrypted.',
  });
}
