import { entryName, type IndexEntry, type Pipeline } from '@/lib/model/definition/pipeline';
import type { MappedEntry } from '@/lib/model/engines/definition';
import { IndexloomError, type Path, type Problem } from '@/lib/model/errors';
import { hasErrors, under } from '@/lib/model/problem';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import { assertKeyIsUnique } from '@/lib/sources/postgres/build/assert-key-is-unique';
import { checkEntry } from '@/lib/sources/postgres/check/check-entry';
import type { Database } from '@/lib/sources/postgres/connection/database';

export interface SourceFindings {
  /** The pipeline with each sound entry as the database completed it. */
  pipeline: Pipeline;
  problems: Problem[];
}

/** Checks the enabled entries, or the one named. With `scan`, also reads tables to prove that keys are unique. */
export async function checkSource(
  source: Database,
  pipeline: Pipeline,
  { index, scan }: { index?: string; scan: boolean },
): Promise<SourceFindings> {
  const isWanted = (entry: IndexEntry): boolean =>
    index === undefined ? entry.enabled !== false : entryName(entry) === index;
  const indexes: MappedEntry[] = [...pipeline.indexes];
  const problems: Problem[] = [];
  for (const [position, entry] of pipeline.indexes.entries()) {
    if (!isWanted(entry)) continue;
    const bound = await bindEntry(source, entry);
    const found = await checkEntry(source, bound);
    if (scan && !hasErrors(found)) found.push(...(await failureAt(['key'], () => assertKeyIsUnique(source, bound))));
    problems.push(...under(['indexes', position], found));
    if (!hasErrors(bound.problems)) indexes[position] = bound.entry;
  }
  return { pipeline: { ...pipeline, indexes }, problems };
}

/** Turns a failure into a finding, so that a check goes on and reports everything at once. */
export async function failureAt(path: Path, work: () => Promise<unknown>): Promise<Problem[]> {
  try {
    await work();
    return [];
  } catch (error) {
    if (!(error instanceof IndexloomError)) throw error;
    const { problems, ...report } = error.report;
    return [{ severity: 'error', ...report, path }];
  }
}
