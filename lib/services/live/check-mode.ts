import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { entryName, type Pipeline } from '@/lib/model/definition/pipeline';
import { assertVariablesSet, enabledEntries } from '@/lib/model/definition/variants';
import { unconfirmedLive } from '@/lib/model/engines/load-refusal';
import { hasErrors } from '@/lib/model/problem';
import { failed, type PreflightCheck } from '@/lib/model/runs/preflight';
import type { RunMode } from '@/lib/model/runs/run';
import { noLogError } from '@/lib/model/validation/validate-source';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import type { BoundEntry } from '@/lib/sources/postgres/catalog/bound-entry';
import { openDatabase, type Database } from '@/lib/sources/postgres/connection/database';
import { cursorChecks, keyless } from '@/lib/sources/postgres/cursors';
import { fixPreflight, preflight } from '@/lib/sources/postgres/preflight/preflight';
import { publicationName, type ReplicationNames } from '@/lib/sources/postgres/slots/names';

export interface ModeCheck {
  source: ResolvedConnection;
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
  if (request.source.type !== 'postgres') {
    const { message, remedy } = noLogError().report;
    return request.mode === 'live' ? [failed('A log of changes', message, { remedy })] : [];
  }
  const source = openDatabase(request.source, {
    purpose: 'preflight',
    primary: request.mode === 'live' ? 'prefer' : undefined,
  }).under(request.pipeline.rowSecurity);
  try {
    const variants = enabledEntries(request.pipeline, process.env);
    assertVariablesSet(variants);
    const entries = await Promise.all(variants.map((entry) => bindEntry(source, entry)));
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
  source: Database,
  entries: BoundEntry[],
  { mode, pipeline, stream, fix }: ModeCheck,
): Promise<PreflightCheck[]> {
  // A release builds an entry with no key again, as a full run does.
  if (mode === 'release') return [];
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
