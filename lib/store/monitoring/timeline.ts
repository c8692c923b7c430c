import { and, desc, eq, getTableColumns, inArray, like, lt, sql, type Column, type SQL } from 'drizzle-orm';
import type { PageQuery } from '@/lib/model/api/page';
import type { ReleaseAction } from '@/lib/model/runs/release';
import { auditEvents } from '../schema/access';
import { pipelineVersions } from '../schema/pipelines';
import { runs } from '../schema/runs';
import type { Db } from '../store';
import { runSummaries, type RunSummary } from './run-summaries';

export type TimelineEntry = { position: number; at: Date } & (
  | { kind: 'run'; run: RunSummary }
  | { kind: 'version'; version: number; author: string; note: string | null }
  | { kind: 'release'; action: ReleaseAction; by: string; message: string }
);

/** Microseconds, doubled so that a run sorts after the version saved in the same transaction. */
function positionOf(createdAt: Column, offset: 0 | 1): SQL<number> {
  return sql`((extract(epoch from ${createdAt}) * 2000000)::bigint + ${offset})`.mapWith(Number);
}

/** Newest first, and one more than the limit. */
export async function readTimeline(db: Db, pipelineId: string, { cursor, limit }: PageQuery): Promise<TimelineEntry[]> {
  const before = (position: SQL): SQL | undefined => (cursor === undefined ? undefined : lt(position, cursor));
  const [runPosition, versionPosition] = [positionOf(runs.createdAt, 1), positionOf(pipelineVersions.createdAt, 0)];
  const { version, author, note, createdAt } = getTableColumns(pipelineVersions);

  const versions = await db
    .select({ position: versionPosition, at: createdAt, version, author, note })
    .from(pipelineVersions)
    .where(and(eq(pipelineVersions.pipelineId, pipelineId), before(versionPosition)))
    .orderBy(desc(version))
    .limit(limit + 1);
  const page = await db
    .select({ position: runPosition, id: runs.id })
    .from(runs)
    .where(and(eq(runs.pipelineId, pipelineId), before(runPosition)))
    .orderBy(desc(runs.createdAt))
    .limit(limit + 1);
  const releasePosition = positionOf(auditEvents.at, 1);
  const releases = await db
    .select({
      position: releasePosition,
      at: auditEvents.at,
      action: auditEvents.action,
      by: auditEvents.actor,
      detail: auditEvents.detail,
    })
    .from(auditEvents)
    .where(and(eq(auditEvents.subjectId, pipelineId), like(auditEvents.action, 'release.%'), before(releasePosition)))
    .orderBy(desc(auditEvents.id))
    .limit(limit + 1);
  const positions = new Map(page.map(({ id, position }) => [id, position]));
  const summaries = await runSummaries(db, inArray(runs.id, [...positions.keys()]), page.length);

  return [
    ...versions.map((saved): TimelineEntry => ({ kind: 'version', ...saved })),
    ...releases.map(({ action, detail, ...step }): TimelineEntry => ({
      ...step,
      kind: 'release',
      action: action.slice('release.'.length) as ReleaseAction,
      message: detail ?? '',
    })),
    ...summaries.map((run): TimelineEntry => ({
      kind: 'run',
      run,
      at: run.createdAt,
      position: positions.get(run.id)!,
    })),
  ]
    .sort((first, second) => second.position - first.position)
    .slice(0, limit + 1);
}
