import { intersection, uniqBy } from 'es-toolkit';
import { toReport, type Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import type { Feed } from '@/lib/sources/feed';
import { amendGeneration, type Generation } from '@/lib/store/generations/generations';
import { markForRebuild } from '@/lib/store/generations/marks';
import { logOnce, type Job } from '../run/job';
import type { Lane } from '../run/lane';
import { bindLane } from './bind';

const CURSOR = 'cursor';

/** What `check` warns of in these entries. Each warning goes into the run's log, once. */
export async function reviewMapping(job: Job, feeds: Feed[], planned: Problem[]): Promise<Problem[]> {
  const found = [...planned];
  for (const feed of feeds) {
    found.push(...(await feed.check()));
    for (const { status, message, remedy, sql } of job.run.mode === 'incremental' ? feed.cursors.check() : []) {
      if (status === 'warning') found.push({ ...warningAt([], CURSOR, message, remedy), sql });
    }
  }
  const warnings = uniqBy(
    found.filter(({ severity }) => severity === 'warning'),
    ({ message }) => message,
  );
  for (const { message } of warnings) await logOnce(job, 'warning', message);
  return warnings;
}

/** Brings the warnings that health shows up to date, for a generation that is not being replaced. */
export async function reviewGeneration(job: Job, lane: Lane, generation: Generation): Promise<void> {
  if (!lane.fits(generation)) return;
  const feeds = await bindLane(job, lane).catch((error: unknown) => {
    // The generation has its own list of columns, and may still fit where the written mapping does not.
    if (toReport(error).code !== 'mapping_does_not_fit') throw error;
  });
  if (!feeds) return;
  const [secret] = feeds.flatMap((feed, at) => {
    const indexed = generation.plan.entries[at]?.fields?.map(({ name }) => name) ?? [];
    return intersection(feed.secretColumns, indexed);
  });
  if (secret) await markForRebuild(job.db, generation.id, `It holds "${secret}", which looks secret.`, null);
  const kept = job.run.mode === 'incremental' ? [] : generation.warnings.filter(({ code }) => code === CURSOR);
  const warnings = [...(await reviewMapping(job, feeds, generation.plan.problems)), ...kept];
  await amendGeneration(job.db, job.run, generation.id, { warnings });
}
