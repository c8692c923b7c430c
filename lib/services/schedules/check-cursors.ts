import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { enabledEntries } from '@/lib/model/definition/variants';
import { IndexloomError } from '@/lib/model/errors';
import type { Source } from '@/lib/sources/feed';
import { openSource } from '@/lib/sources/open-source';
import { loadConnection } from '@/lib/store/connections/connections';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import type { Store } from '@/lib/store/store';
import { closing } from '../files/using-source';

type Fault = { message: string; remedy?: string } | undefined;

/** Refuses an incremental schedule when the source shows that no entry's cursor can be followed. */
export async function checkCursors(store: Store, pipelineId: string): Promise<void> {
  const { definition, connectionIds } = await loadVersion(store.db, pipelineId);
  const entries = enabledEntries(definition, process.env);
  if (entries.every((entry) => entry.cursor === undefined)) return;
  const connection = await loadConnection(store, connectionIds[definition.source]!).catch(() => undefined);
  if (!connection) return;
  const faults = await closing(
    openSource(connection, { purpose: 'schedule', rowSecurity: definition.rowSecurity }),
    (source) => Promise.all(entries.map((entry) => faultOf(source, entry))),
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

async function faultOf(source: Source, entry: IndexEntry): Promise<Fault> {
  const feed = await source.bind(entry);
  const errors = feed.problems.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) return errors.find(({ path }) => path[0] === 'cursor');
  return feed.cursors.check().find(({ status }) => status === 'failed');
}
