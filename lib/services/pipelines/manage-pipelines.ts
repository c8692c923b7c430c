import { and, desc, eq, lt, sql } from 'drizzle-orm';
import type { Applied } from '@/lib/model/api/files';
import { toPage, type Page, type PageQuery } from '@/lib/model/api/page';
import type { Comment } from '@/lib/model/definition/comments';
import { renameConnections, type Pipeline } from '@/lib/model/definition/pipeline';
import { assertNoErrors } from '@/lib/model/errors';
import { validatePipeline } from '@/lib/model/validation/validate-pipeline';
import { listConnections } from '@/lib/store/connections/connections';
import * as stored from '@/lib/store/pipelines/pipelines';
import { isSaved } from '@/lib/store/pipelines/unsaved-pipelines';
import { pipelines, pipelineVersions } from '@/lib/store/schema/pipelines';
import { atomically, audit, requireRole, type Context } from '../context';
import { replaceSchedules } from '../schedules/manage-schedules';
import { assertMayReference } from './assert-may-reference';
import { protectOptionSecrets } from './protect-option-secrets';

export async function listPipelineNames(context: Context): Promise<{ id: string; name: string }[]> {
  requireRole(context, 'viewer');
  return context.store.db
    .select({ id: pipelines.id, name: pipelines.name })
    .from(pipelines)
    .where(isSaved)
    .orderBy(sql`lower(${pipelines.name})`);
}

export type PipelineAtNewest = stored.StoredPipeline &
  Pick<stored.StoredVersion, 'definition' | 'author'> & { comments: Comment[] };

export async function getPipeline(context: Context, id: string): Promise<PipelineAtNewest> {
  requireRole(context, 'viewer');
  const pipeline = await stored.getPipeline(context.store.db, id);
  const { definition, comments, author } = await stored.loadVersion(context.store.db, id, pipeline.version);
  return { ...pipeline, definition, comments: comments ?? [], author };
}

export type SavedPipeline = PipelineAtNewest & { changed: boolean; scheduleChanges: Applied['changes'] };

/** Checks what needs no server, so that a pipeline can be saved while its source is down. Without `id`, creates one. */
export async function savePipeline(caller: Context, save: Omit<stored.PipelineSave, 'author'>): Promise<SavedPipeline> {
  requireRole(caller, 'editor');
  const { schedules, ...definition } = save.definition;
  await assertMayReference(caller, definition);
  const connections = await listConnections(caller.store.db);
  assertNoErrors(validatePipeline(save.definition, new Map(connections.map((row) => [row.name, row.settings.type]))));
  return atomically(caller, async (context) => {
    const toStore = await protectOptionSecrets(context, definition, save.id);
    const note = save.note || undefined;
    const { id, version, changed } = await stored.savePipeline(context.store.db, {
      ...save,
      definition: toStore,
      note,
      author: context.actor.name,
    });
    const detail = [`version ${version}`, note].filter(Boolean).join(': ');
    if (changed)
      await audit(context, save.id ? 'pipeline.save' : 'pipeline.create', { id, name: definition.name }, detail);
    const scheduleChanges = schedules ? await replaceSchedules(context, id, schedules) : [];
    return { ...(await getPipeline(context, id)), changed, scheduleChanges };
  });
}

export async function renamePipeline(context: Context, id: string, name: string): Promise<SavedPipeline> {
  const { definition, version } = await getPipeline(context, id);
  const note = `Renamed from "${definition.name}".`;
  return savePipeline(context, { id, definition: { ...definition, name }, baseVersion: version, note });
}

export interface VersionAddress {
  id: string;
  version: number;
}

export async function listVersions(
  context: Context,
  id: string,
  { cursor, limit }: PageQuery,
): Promise<Page<Pick<stored.StoredVersion, 'version' | 'author' | 'note' | 'createdAt'>>> {
  requireRole(context, 'viewer');
  await stored.getPipeline(context.store.db, id);
  const { pipelineId, version, author, note, createdAt } = pipelineVersions;
  const rows = await context.store.db
    .select({ version, author, note, createdAt })
    .from(pipelineVersions)
    .where(and(eq(pipelineId, id), cursor === undefined ? undefined : lt(version, cursor)))
    .orderBy(desc(version))
    .limit(limit + 1);
  return toPage(rows, limit, (row) => row.version);
}

export async function getVersion(
  context: Context,
  { id, version }: VersionAddress,
): Promise<stored.StoredVersion & { comments: Comment[] }> {
  requireRole(context, 'viewer');
  const row = await stored.loadVersion(context.store.db, id, version);
  return { ...row, comments: row.comments ?? [] };
}

export async function restoreVersion(
  context: Context,
  from: VersionAddress,
  baseVersion?: number,
): Promise<SavedPipeline> {
  const { id, version } = from;
  const { comments } = await getVersion(context, from);
  const definition = await definitionToday(context, id, version);
  return savePipeline(context, { id, definition, comments, baseVersion, note: `Restored version ${version}.` });
}

/** A version's definition, with the names that the pipeline and its connections have now. */
export async function definitionToday(context: Context, id: string, version: number): Promise<Pipeline> {
  const { name } = await getPipeline(context, id);
  const { definition, connectionIds } = await getVersion(context, { id, version });
  const nameById = new Map((await listConnections(context.store.db)).map((row) => [row.id, row.name]));
  const newNames = new Map(Object.entries(connectionIds).map(([old, key]) => [old, nameById.get(key) ?? old]));
  return { ...renameConnections(definition, newNames), name };
}
