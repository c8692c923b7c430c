import { IndexloomError } from '@/lib/model/errors';
import { claimTick, readDueSchedules, recordSkip, type DueSchedule } from '@/lib/store/monitoring/schedules';
import { getPipeline } from '@/lib/store/pipelines/pipelines';
import { createRun } from '@/lib/store/runs/control';
import type { Db, Store } from '@/lib/store/store';

/** Safe on many workers at once: a tick and its run are one transaction, which only one of them can make. */
export async function fireDueSchedules({ db }: Store): Promise<void> {
  for (const due of await readDueSchedules(db)) {
    await db.transaction(async (tx) => {
      // The pipeline before its schedule, which is the order in which deleting it takes them.
      await getPipeline(tx, due.pipelineId, { lock: true });
      if (!(await claimTick(tx, due))) return;
      const obstacle = await start(tx, due);
      if (obstacle) await recordSkip(tx, due.id, obstacle);
    });
  }
}

/** Answers with the reason when no run was started. */
async function start(db: Db, { pipelineId, mode }: DueSchedule): Promise<string | undefined> {
  try {
    const { run, created } = await createRun(db, { pipelineId, mode, trigger: 'schedule', startedBy: 'schedule' });
    return created ? undefined : `Run ${run.id} had not finished.`;
  } catch (error) {
    if (error instanceof IndexloomError && error.code === 'conflict') return error.message;
    throw error;
  }
}
