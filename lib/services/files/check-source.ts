import { union } from 'es-toolkit';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { assertVariablesSet, asWritten, enabledEntries, entriesNamed } from '@/lib/model/definition/variants';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import type { MappedEntry } from '@/lib/model/engines/definition';
import { IndexloomError, type Path, type Problem } from '@/lib/model/errors';
import { hasErrors } from '@/lib/model/problem';
import type { Source } from '@/lib/sources/feed';

export interface SourceFindings {
  /** The variants that were checked, each sound one as the source completed it. */
  entries: MappedEntry[];
  problems: Problem[];
}

/** Checks the enabled entries, or the one named. With `scan`, also reads tables to prove that keys are unique. */
export async function checkSource(
  source: Source,
  pipeline: Pipeline,
  { index, scan }: { index?: string; scan: boolean },
): Promise<SourceFindings> {
  const findings: SourceFindings = { entries: [], problems: [] };
  const { env } = process;
  for (const entry of index === undefined ? enabledEntries(pipeline, env) : entriesNamed(pipeline, index, env)) {
    const unset = await failureAt([], async () => assertVariablesSet([entry]));
    const feed = unset.length > 0 ? undefined : await source.bind(entry);
    const found = feed ? union(feed.problems, await feed.check()) : unset;
    if (feed && scan && !hasErrors(found))
      found.push(...(await failureAt(['key'], () => feed.assertUnique(PLAIN_ENCODING))));
    findings.problems.push(...asWritten(pipeline, entry, found));
    findings.entries.push(!feed || hasErrors(feed.problems) ? entry : feed.entry);
  }
  return findings;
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
