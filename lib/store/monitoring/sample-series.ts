import { sql, type SQL } from 'drizzle-orm';
import type { SamplePoint } from '@/lib/model/api/monitoring';
import { WINDOWS, type SampleWindow } from '@/lib/model/monitoring/sample-window';
import { pipelines } from '../schema/pipelines';
import { runs, samples } from '../schema/runs';
import type { Db } from '../store';

/** One point for every step of the window. A sample counts a run's documents so far, so steps take differences. */
export async function readSampleSeries(db: Db, window: SampleWindow, pipelineId?: string): Promise<SamplePoint[]> {
  const { stepSeconds, steps } = WINDOWS[window];
  const step = sql`make_interval(secs => ${stepSeconds})`;
  const start = sql`(date_bin(${step}, now(), 'epoch') - ${step} * ${steps - 1}::int)`;
  const pipelineIds = pipelineId ? sql`array[${pipelineId}::uuid]` : sql`array(select id from ${pipelines})`;
  // Most runs are younger than the window and start from nothing, so this spares them two lookups each.
  const mayBeOlder = sql`run_id <= (select max(id) from ${runs} where created_at < ${start})`;
  const COUNTS = ['documents', 'skipped', 'mended'];
  const each = (clause: (count: SQL) => SQL): SQL =>
    sql.join(
      COUNTS.map((count) => clause(sql.raw(count))),
      sql`, `,
    );
  const gained = (count: SQL): SQL => sql`greatest(0, ${count} - coalesce(
    lag(${count}) over (partition by run_id order by at),
    case when ${mayBeOlder} then coalesce(
      (select earlier.${count} from ${samples} earlier
        where earlier.run_id = by_run.run_id and earlier.id < first_id order by earlier.id desc limit 1),
      (select least_${count} from ${runs} run where run.id = run_id and mode = 'live' and started_at < ${start})
    ) end,
    0)) as ${count}`;
  const { rows } = await db.execute<SamplePoint>(sql`
    with by_run as (
      select run_id, date_bin(${step}, at, 'epoch') as at, min(id) as first_id,
        ${each((count) => sql`min(${count}) as least_${count}, max(${count}) as ${count}`)},
        max(lag_ms) as lag, max(backlog) as backlog, max(retained_wal_bytes) as wal
      from ${samples} where pipeline_id = any(${pipelineIds}) and at >= ${start} group by 1, 2
    ), gained as (
      select at, lag, backlog, wal, ${each(gained)} from by_run
    )
    select to_json(at) as at, ${each((count) => sql`coalesce(sum(${count}), 0)::float8 as ${count}`)},
      max(lag)::float8 as "lagMs",
      sum(backlog)::float8 as backlog, max(wal)::float8 as "retainedWalBytes"
    from generate_series(${start}, now(), ${step}) at left join gained using (at)
    group by at.at order by at.at`);
  return rows;
}
