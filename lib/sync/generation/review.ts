import { intersection, uniqBy } from 'es-toolkit';
import { secretsLeftOut } from '@/lib/model/definition/all-columns';
import { tableOf } from '@/lib/model/definition/relation';
import { toReport, type Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import type { BoundEntry } from '@/lib/sources/postgres/catalog/bound-entry';
import { checkEntry } from '@/lib/sources/postgres/check/check-entry';
import { cursorChecks } from '@/lib/sources/postgres/cursors';
import { markForRebuild, updateGeneration, type Generation } from '@/lib/store/generations/generations';
import { logOnce, type Job } from '../run/job';
import type { Lane } from '../run/lane';
import { bindLane } from './bind';

const CURSOR = 'cursor';

/** What `check` warns of in these entries. Each warning goes into the run's log, once. */
export async function reviewMapping(job: Job, bound: BoundEntry[], planned: Problem[]): Promise<Problem[]> {
  const found = [...planned];
  for (const entry of bound) {
    found.push(...(await checkEntry(job.source, entry)));
    for (const { status, message, remedy, sql } of job.run.mode === 'incremental' ? cursorChecks(entry) : []) {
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
  if (generation.signature !== lane.signature) return;
  const bound = await bindLane(job, lane).catch((error: unknown) => {
    // The generation has its own list of columns, and may still fit where the written mapping does not.
    if (toReport(error).code !== 'mapping_does_not_fit') throw error;
  });
  if (!bound) return;
  const [secret] = lane.target.entries.flatMap((entry, at) => {
    const indexed = generation.plan.entries[at]?.fields?.map(({ name }) => name) ?? [];
    return intersection(secretsLeftOut(entry, bound[at]!.table(tableOf(entry)).columns), indexed);
  });
  if (secret) await markForRebuild(job.db, generation.id, `It holds "${secret}", which looks secret.`, null);
  const kept = job.run.mode === 'incremental' ? [] : generation.warnings.filter(({ code }) => code === CURSOR);
  const warnings = [...(await reviewMapping(job, bound, generation.plan.problems)), ...kept];
  await updateGeneration(job.db, generation.id, { warnings });
}
