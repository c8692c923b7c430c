import { enabledEntries, type IndexEntry } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import { bindEntry } from '@/lib/sources/postgres/bind/bind-entry';
import type { Database } from '@/lib/sources/postgres/connection/database';
import { cursorChecks } from '@/lib/sources/postgres/cursors';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import type { Store } from '@/lib/store/store';
import { withSource } from '../connections/with-source';

type Fault = { message: string; remedy?: string } | undefined;

/** Refuses an incremental schedule when the source shows that no entry's cursor can be followed. */
export async function checkCursors(store: Store, pipelineId: string): Promise<void> {
  const { definition, connectionIds } = await loadVersion(store.db, pipelineId);
  const entries = enabledEntries(definition);
  if (entries.every((entry) => entry.cursor === undefined)) return;
  const faults = await withSource(store, { id: connectionIds[definition.source]!, purpose: 'schedule' }, (source) =>
    Promise.all(entries.map((entry) => faultOf(source, entry))),
  ).catch((error: unknown) => {
    // A source that cannot be asked now may well answer when the schedule fires.
    if (error instanceof IndexloomError) return [];
    throw error;
  });
  const [first] = faults;
  if (!first || !faults.every(Boolean)) return;
  const message = `The schedule for Incremental never runs: ${first.message}`;
  throw new IndexloomError('schedule_cannot_run', message, { remedy: first.remedy });
}

async function faultOf(source: Database, entry: IndexEntry): Promise<Fault> {
  const bound = await bindEntry(source, entry);
  const errors = bound.problems.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) return errors.find(({ path }) => path[0] === 'cursor');
  return cursorChecks(bound).find(({ status }) => status === 'failed');
}
