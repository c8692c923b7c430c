import type { Environment } from '@/lib/model/connections/resolve';
import { IndexloomError } from '@/lib/model/errors';
import { deleteOldHistory, thinSamples } from '@/lib/store/monitoring/retention';
import { deleteUnusedOptionSecrets } from '@/lib/store/pipelines/option-secrets';
import type { Store } from '@/lib/store/store';

const MAX_DAYS = 36_500;

/** Safe on many workers at once. Answers with how many runs, log lines and samples went. */
export async function pruneHistory({ db }: Store, env: Environment = process.env): ReturnType<typeof deleteOldHistory> {
  await thinSamples(db);
  await deleteUnusedOptionSecrets(db);
  return deleteOldHistory(db, {
    runs: days(env, 'INDEXLOOM_RUN_RETENTION_DAYS', 90),
    events: days(env, 'INDEXLOOM_EVENT_RETENTION_DAYS', 30),
    samples: days(env, 'INDEXLOOM_SAMPLE_RETENTION_DAYS', 8),
  });
}

function days(env: Environment, variable: string, fallback: number): number {
  const text = env[variable]?.trim();
  const value = text ? Number(text) : fallback;
  if (Number.isInteger(value) && value >= 1 && value <= MAX_DAYS) return value;
  throw new IndexloomError('not_configured', `${variable} is "${text}", so no history was deleted.`, {
    remedy: `Give a whole number of days, from 1 to ${MAX_DAYS}.`,
  });
}
