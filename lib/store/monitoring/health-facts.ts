import { and, count, desc, eq, getTableColumns, inArray, sql, type SQL } from 'drizzle-orm';
import { groupBy, pick } from 'es-toolkit';
import { outdatedEntries } from '@/lib/model/definition/rebuilds';
import type { HealthFacts, RunFacts } from '@/lib/model/monitoring/health';
import { COMPLETED_STATUSES } from '@/lib/model/monitoring/standing-outcomes';
import { RUN_MODES } from '@/lib/model/runs/run';
import { heldReleases } from '../generations/releases';
import { versionsOf } from '../pipelines/pipelines';
import { isSaved } from '../pipelines/unsaved-pipelines';
import type { Run } from '../runs/control';
import { generations, pendingKeys, streams } from '../schema/generations';
import { schedules } from '../schema/monitoring';
import { pipelines, pipelineVersions } from '../schema/pipelines';
import { rejections, runs, runTargets, samples } from '../schema/runs';
import { bigintArray, textArray } from '../sql';
import type { Db } from '../store';
import { currentIndexes, type CurrentIndex } from './current-indexes';
import { runIsUnattended } from './run-summaries';

/** How many outcomes of each mode health looks back over. Retention keeps them. */
const OUTCOMES_PER_MODE = 5;
const RECENT_RUNS = 12;

export interface PipelineFacts extends HealthFacts {
  id: string;
  connectionIds: Record<string, string>;
  indexes: (CurrentIndex & { name: string; entryNames: string[] })[];
  /** Newest first. */
  recentRuns: (Run & { unattended: boolean })[];
}

/** The ids of the runs that health is judged from, for the pipelines that meet a condition. */
export function tellingRunIds(which: SQL = sql`true`): SQL {
  // The range and the order fit only the index on (pipeline, mode, id), and the `case` keeps the planner from
  // expecting so few matches that it would read all of a pipeline's runs instead of the last few.
  const lastOfEachMode = (limit: number, condition: SQL): SQL => sql`
    select last.id from ${pipelines}, unnest(${textArray(RUN_MODES)}) as wanted (mode), lateral (
      select id from ${runs} run
      where run.pipeline_id = ${pipelines.id} and run.mode between wanted.mode and wanted.mode
        and case when ${condition} then true end
      order by run.mode desc, run.id desc limit ${limit}) last
    where ${which}`;
  // However many failures or partial runs follow it, the last whole run still says how fresh the index is.
  const whole = sql`status = any(${textArray(COMPLETED_STATUSES)})
    and options ->> 'index' is null and options ->> 'rejectedOnly' is null`;
  return sql`
    ${lastOfEachMode(OUTCOMES_PER_MODE, sql`status <> 'cancelled'`)}
    union ${lastOfEachMode(1, whole)}
    union select id from ${runs} where finished_at is null`;
}

const targets = sql<RunFacts['targets']>`(
  select coalesce(json_agg(json_build_object(
    'entry', entry, 'status', target.status, 'error', target.error, 'drifted', missing + stale + extra)), '[]')
  from ${runTargets} target where run_id = ${runs.id})`;

const deliveredUpTo: SQL<Date | null> = sql`(
  select at - lag_ms * interval '1 millisecond' from ${samples}
  where ${runs.mode} = 'live' and run_id = ${runs.id} and lag_ms is not null order by id desc limit 1)`.mapWith(
  runs.finishedAt,
);

/** For one pipeline, or for all by name. The number of queries does not depend on how many there are. */
export async function readHealthFacts(db: Db, pipelineId?: string): Promise<PipelineFacts[]> {
  const which = pipelineId === undefined ? isSaved : eq(pipelines.id, pipelineId);
  const newest = await db
    .select({ ...getTableColumns(pipelineVersions), now: sql`now()`.mapWith(pipelines.createdAt) })
    .from(pipelines)
    .innerJoin(
      pipelineVersions,
      and(eq(pipelineVersions.pipelineId, pipelines.id), eq(pipelineVersions.version, pipelines.version)),
    )
    .where(which)
    .orderBy(sql`lower(${pipelines.name})`);
  const ids = newest.map((version) => version.pipelineId);

  const telling = byPipeline(await readTellingRuns(db, which));
  const recent = byPipeline(await readRecentRuns(db, which));
  const built = await currentIndexes(db, ids);
  const [indexes, versions] = [byPipeline(built), byPipeline(await versionsOf(db, built))];
  const liveSamples = byPipeline(
    await db
      .select()
      .from(samples)
      .where(sql`id in (${lastLiveSampleIds})`),
  );
  const enabled = byPipeline(await db.select().from(schedules).where(eq(schedules.enabled, true)));
  const slots = byPipeline(
    await db.select(pick(getTableColumns(streams), ['pipelineId', 'measuredAt', 'retainedBytes'])).from(streams),
  );
  const held = byPipeline(await heldReleases(db, ids));
  const undelivered = byPipeline(await countUndelivered(db, built));
  const rejected = byPipeline(
    await db
      .select({ pipelineId: rejections.pipelineId, count: count() })
      .from(rejections)
      .where(inArray(rejections.pipelineId, ids))
      .groupBy(rejections.pipelineId),
  );

  return newest.map((saved) => {
    const { pipelineId: id, version, definition, connectionIds, now } = saved;
    const current = indexes(id).map((index) => ({
      ...index,
      name: index.indexName,
      entryNames: index.entries.map((entry) => entry.name),
    }));
    return {
      ...{ id, version, definition, connectionIds, now },
      runs: telling(id),
      recentRuns: recent(id),
      indexes: current,
      held: held(id),
      outdatedEntries: outdatedEntries(saved, current, versions(id)),
      slot: slots(id)[0],
      undelivered: undelivered(id)[0]?.count ?? 0,
      sample: liveSamples(id)[0],
      rejections: rejected(id)[0]?.count ?? 0,
      schedules: enabled(id),
    };
  });
}

const lastLiveSampleIds = sql`
  select (select id from ${samples} where run_id = live.id order by id desc limit 1)
  from ${runs} live where mode = 'live' and finished_at is null`;

function readTellingRuns(db: Db, which: SQL): Promise<(Run & RunFacts)[]> {
  return db
    .select({ ...getTableColumns(runs), unattended: runIsUnattended, deliveredUpTo, targets })
    .from(runs)
    .innerJoin(pipelines, eq(pipelines.id, runs.pipelineId))
    .where(and(which, sql`${runs.id} = any(array(${tellingRunIds(which)}))`));
}

function readRecentRuns(db: Db, which: SQL): Promise<PipelineFacts['recentRuns']> {
  const ids = sql`
    select last.id from ${pipelines}, lateral (
      select id from ${runs} run where run.pipeline_id between ${pipelines.id} and ${pipelines.id}
      order by run.pipeline_id desc, run.id desc limit ${RECENT_RUNS}) last
    where ${which}`;
  return db
    .select({ ...getTableColumns(runs), unattended: runIsUnattended })
    .from(runs)
    .innerJoin(pipelines, eq(pipelines.id, runs.pipelineId))
    .where(sql`${runs.id} = any(array(${ids}))`)
    .orderBy(desc(runs.id));
}

/** Only for pipelines at rest, so that the backlog of a busy one is not counted on every look. */
function countUndelivered(db: Db, indexes: CurrentIndex[]): Promise<{ pipelineId: string; count: number }[]> {
  const atWork = sql`select pipeline_id from ${runs} where finished_at is null and mode <> 'verify'`;
  const owed = sql`(select count(*) from ${pendingKeys} where generation_id = generations.id and (repeat_at > now()) is not true)`;
  return db
    .select({ pipelineId: generations.pipelineId, count: sql`sum(${owed})`.mapWith(Number) })
    .from(generations)
    .where(sql`id = any(${bigintArray(indexes.map(({ id }) => id))}) and pipeline_id not in (${atWork})`)
    .groupBy(generations.pipelineId);
}

function byPipeline<Row extends { pipelineId: string }>(rows: Row[]): (id: string) => Row[] {
  const groups = groupBy(rows, (row) => row.pipelineId);
  return (id) => groups[id] ?? [];
}
