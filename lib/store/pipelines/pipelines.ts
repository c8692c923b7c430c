import { and, eq, inArray, sql } from 'drizzle-orm';
import { isEqual, uniqBy } from 'es-toolkit';
import { carryOver, sameComments, type Comment } from '@/lib/model/definition/comments';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { assertNoErrors, IndexloomError, type Path, type Problem } from '@/lib/model/errors';
import { connections } from '../schema/connections';
import { pipelines, pipelineVersions } from '../schema/pipelines';
import { textArray } from '../sql';
import type { Db } from '../store';
import { refuseTakenName } from '../unique-name';

export type StoredPipeline = typeof pipelines.$inferSelect;
export type StoredVersion = typeof pipelineVersions.$inferSelect;

export async function findPipeline(db: Db, name: string): Promise<StoredPipeline | undefined> {
  const [row] = await db.select().from(pipelines).where(eq(pipelines.name, name));
  return row;
}

/** With `lock`, other saves wait until the transaction ends. */
export async function getPipeline(db: Db, id: string, { lock = false } = {}): Promise<StoredPipeline> {
  const query = db.select().from(pipelines).where(eq(pipelines.id, id));
  const [row] = await (lock ? query.for('no key update') : query);
  if (!row) throw new IndexloomError('not_found', 'That pipeline does not exist, or has been deleted.');
  return row;
}

/** Without `version`, the newest. */
export async function loadVersion(db: Db, pipelineId: string, version?: number): Promise<StoredVersion> {
  const wanted = version ?? (await getPipeline(db, pipelineId)).version;
  const [row] = await db
    .select()
    .from(pipelineVersions)
    .where(and(eq(pipelineVersions.pipelineId, pipelineId), eq(pipelineVersions.version, wanted)));
  if (!row) throw new IndexloomError('not_found', `That pipeline has no version ${wanted}.`);
  return row;
}

export interface PipelineSave {
  /** Without it, a new pipeline is made. */
  id?: string;
  definition: Pipeline;
  /** Without them, those of the newest version follow their fields. */
  comments?: Comment[];
  author: string;
  note?: string;
  /** The version that was edited. The save is refused when someone has saved since. */
  baseVersion?: number;
}

/** Adds a version, unless definition and comments are those of the newest. The pipeline takes the definition's name. */
export function savePipeline(db: Db, save: PipelineSave): Promise<{ id: string; version: number; changed: boolean }> {
  const { definition, author, note } = save;
  return db.transaction(async (tx) => {
    const connectionIds = await connectionIdsOf(tx, definition);
    const newest = save.id === undefined ? undefined : await lockNewest(tx, save.id);
    const earlier = newest?.comments ?? [];
    const comments = save.comments ?? carryOver(earlier, newest?.definition ?? definition, definition);
    // Through JSON, so that a key set to undefined equals one left out.
    const same = isEqual(newest?.definition, JSON.parse(JSON.stringify(definition)));
    if (newest && same && sameComments(earlier, comments)) {
      return { id: newest.pipelineId, version: newest.version, changed: false };
    }
    if (newest) assertNoConflict(newest, save.baseVersion);

    const values = { name: definition.name, version: (newest?.version ?? 0) + 1 };
    const write = newest
      ? tx
          .update(pipelines)
          .set({ ...values, updatedAt: sql`now()` })
          .where(eq(pipelines.id, newest.pipelineId))
          .returning()
      : tx.insert(pipelines).values(values).returning();
    const [row] = await write.catch(refuseTakenName('pipeline', definition.name));
    const { id, version } = row!;
    await tx
      .insert(pipelineVersions)
      .values({ pipelineId: id, version, definition, comments, connectionIds, author, note });
    return { id, version, changed: true };
  });
}

async function lockNewest(db: Db, id: string): Promise<StoredVersion> {
  const { version } = await getPipeline(db, id, { lock: true });
  return loadVersion(db, id, version);
}

function assertNoConflict({ version, author }: StoredVersion, baseVersion = version): void {
  if (baseVersion === version) return;
  throw new IndexloomError(
    'version_conflict',
    `${author} saved version ${version} while you edited version ${baseVersion}.`,
    {
      remedy: `Compare your changes with version ${version}, then save on top of it.`,
    },
  );
}

/** The shared lock keeps a connection from being renamed or deleted under the save. */
async function connectionIdsOf(db: Db, definition: Pipeline): Promise<Record<string, string>> {
  const uses = [
    { name: definition.source, path: ['source'] as Path, source: true },
    ...definition.destinations.map(({ connection }, position) => ({
      name: connection,
      path: ['destinations', position, 'connection'],
      source: false,
    })),
  ];
  const names = uses.map((use) => use.name);
  const rows = await db.select().from(connections).where(inArray(connections.name, names)).for('share');
  assertNoErrors(
    uses.flatMap(({ name, path, source }): Problem[] => {
      const type = rows.find((row) => row.name === name)?.settings.type;
      if (type === undefined) {
        const message = `There is no connection called "${name}".`;
        const remedy = 'Add it under Connections, or declare it in the pipeline file.';
        return [{ severity: 'error', code: 'unknown_connection', message, remedy, path }];
      }
      if (type !== (source ? 'stdout' : 'postgres')) return [];
      const message = `"${name}" is a ${type} connection, so it cannot be a ${source ? 'source' : 'destination'}.`;
      return [{ severity: 'error', code: 'wrong_connection_type', message, path }];
    }),
  );
  return Object.fromEntries(rows.map((row) => [row.name, row.id]));
}

/** The versions that loaded these indexes. */
export function versionsOf(db: Db, indexes: Pick<StoredVersion, 'pipelineId' | 'version'>[]): Promise<StoredVersion[]> {
  const wanted = uniqBy(indexes, ({ pipelineId, version }) => `${pipelineId} ${version}`);
  const ids = textArray(wanted.map((index) => index.pipelineId));
  const numbers = textArray(wanted.map((index) => String(index.version)));
  return db
    .select()
    .from(pipelineVersions)
    .where(sql`(pipeline_id, version) in (select * from unnest(${ids}::uuid[], ${numbers}::int[]))`);
}
