import { differenceBy, isEqual, uniqBy } from 'es-toolkit';
import { pause } from '@/lib/destinations/with-retries';
import { Interruption } from '@/lib/model/runs/interruption';
import { changeBetween, takeFingerprint } from '@/lib/sources/postgres/log/fingerprint';
import type { Member } from '@/lib/sources/postgres/log/members';
import { alterPublicationSql, protectWrites } from '@/lib/sources/postgres/preflight/publication';
import { readSlot } from '@/lib/sources/postgres/slots/slot';
import { generationsOfRun, markForRebuild, ofRun } from '@/lib/store/generations/generations';
import { readBacklog } from '@/lib/store/generations/pending-keys';
import { takeSample } from '@/lib/store/runs/progress';
import { readConnections } from '@/lib/sync/run/host';
import type { Job } from '@/lib/sync/run/job';
import { SAMPLE_INTERVAL_MS } from '@/lib/sync/run/run-lanes';
import type { Live } from './run-live';

/** Looks for what the log does not tell: changes to the catalog, and to the pipeline's connections. */
export async function oversee(job: Job, live: Live): Promise<never> {
  const activity = { name: 'The check of the catalog' };
  for (;;) {
    try {
      if (!isEqual(await readConnections(job.host, job.connectionIds), job.connections))
        throw new Interruption('restart');
      await forgetRetired(job, live);
      await checkFingerprints(job, live);
      const mended = await live.alone(() => protectWrites(live.source, live.stream.publication));
      if (mended) await job.log('warning', mended);
      await live.troubles.clear(activity);
    } catch (error) {
      await live.troubles.endure(job, activity, error);
    }
    await pause(SAMPLE_INTERVAL_MS, job.brake.stopping);
  }
}

export async function measure(job: Job, live: Live): Promise<never> {
  for (;;) {
    const { backlog, lagMs } = await readBacklog(job.db, ofRun(job.run.id));
    // A source that is away is reported by capture.
    const slot = await readSlot(live.source, live.stream.slot).catch(() => undefined);
    const captureLagMs = Date.now() - (live.capture.behindSince ?? Infinity);
    await takeSample(job.db, job.run, {
      backlog,
      lagMs: Math.max(lagMs, captureLagMs),
      retainedWalBytes: slot?.retainedBytes,
    });
    await pause(SAMPLE_INTERVAL_MS, job.brake.stopping);
  }
}

async function checkFingerprints(job: Job, { source, stream, following }: Live): Promise<void> {
  for (const [id, { watches, fingerprint }] of [...following.generations]) {
    const change =
      fingerprint && changeBetween(fingerprint, await takeFingerprint(source, watches, stream.publication));
    if (change) await markForRebuild(job.db, id, change);
  }
}

/** Stops capturing for generations that are gone, and publishing the tables that only they read. */
async function forgetRetired(job: Job, { source, stream, following, alone }: Live): Promise<void> {
  // Listed before the store is asked, so that a generation made in between is not taken for gone.
  const followed = [...following.generations];
  const stored = await generationsOfRun(job.db, job.run.id);
  const retired = followed.filter(([id]) => !stored.some((generation) => generation.id === id));
  for (const [id] of retired) following.remove(id);

  // While an index is without its current generation, or behind the mapping, its tables are still wanted.
  const settled = job.lanes.every((lane) =>
    stored.some(
      (one) =>
        one.indexName === lane.indexName && one.signature === lane.signature && following.generations.has(one.id),
    ),
  );
  if (!settled) return;
  const tablesOf = (followers: typeof followed): Member[] =>
    uniqBy(
      followers.flatMap(([, { watches }]) => watches.flatMap((watch) => watch.members)),
      (member) => member.oid,
    );
  for (const table of differenceBy(tablesOf(retired), tablesOf([...following.generations]), (member) => member.oid)) {
    // A table that stays published costs only traffic, so a role that may not drop it, or a lock, is no trouble.
    await alone(() => source.change(alterPublicationSql(stream.publication, 'drop', [table]))).catch(() => undefined);
  }
}
