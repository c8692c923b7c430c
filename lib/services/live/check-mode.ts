import type { ResolvedConnection } from '@/lib/model/connection';
import { unconfirmedLive } from '@/lib/model/engines/unconfirmed-live';
import { hasErrors } from '@/lib/model/problem';
import { enabledEntries, entryName, type Pipeline } from '@/lib/model/pipeline';
import type { PreflightCheck } from '@/lib/model/preflight';
import type { RunMode } from '@/lib/model/run';
import { bindEntry, type BoundEntry } from '@/lib/postgres/bind/bind-entry';
import { failed } from '@/lib/postgres/replication/check-results';
import { cursorChecks, keyless } from '@/lib/postgres/replication/cursor-checks';
import { publicationName, type ReplicationNames } from '@/lib/postgres/replication/names';
import { fixPreflight, preflight } from '@/lib/postgres/replication/preflight';
import { openSource, type Source } from '@/lib/postgres/source';

export interface ModeCheck {
  source: ResolvedConnection<'postgres'>;
  pipeline: Pipeline;
  mode: RunMode;
  /** What the pipeline has in the source already, while it is live. */
  stream?: ReplicationNames;
  /** First run the SQL of the checks that are fixable. */
  fix?: boolean;
}

/** What a mode needs of the source, beyond a mapping that fits it. */
export async function checkMode(request: ModeCheck): Promise<PreflightCheck[]> {
  if (request.mode === 'full') return [];
  const source = openSource(request.source, {
    purpose: 'preflight',
    primary: request.mode === 'live' ? 'prefer' : undefined,
  }).under(request.pipeline.rowSecurity);
  try {
    const entries = await Promise.all(enabledEntries(request.pipeline).map((entry) => bindEntry(source, entry)));
    const unfit = entries.flatMap(({ entry, problems }) =>
      problems
        .filter(({ severity }) => severity === 'error')
        .map(({ message, remedy, sql }) => failed(`Mapping of ${entryName(entry)}`, message, { remedy, sql })),
    );
    return [
      ...unfit,
      ...(await checksOf(
        source,
        entries.filter(({ problems }) => !hasErrors(problems)),
        request,
      )),
    ];
  } finally {
    await source.close();
  }
}

async function checksOf(
  source: Source,
  entries: BoundEntry[],
  { mode, pipeline, stream, fix }: ModeCheck,
): Promise<PreflightCheck[]> {
  if (mode === 'incremental') return entries.flatMap(cursorChecks);
  if (mode !== 'live') return entries.flatMap(({ entry }) => (entry.key.length === 0 ? keyless(entryName(entry)) : []));
  const names = stream ?? { publication: publicationName(pipeline.name) };
  if (fix) await fixPreflight(source, entries, names);
  const unconfirmed = pipeline.destinations
    .filter(({ waitForTasks }) => waitForTasks === false)
    .map(unconfirmedLive)
    .map(({ message, report }) => failed('Confirmed writes', message, { remedy: report.remedy }));
  return [...(await preflight(source, entries, names)), ...unconfirmed];
}
