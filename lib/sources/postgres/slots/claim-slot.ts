// Which source a live run follows, and through which slot. None of it is assumed: the source may have been moved or
// restored, and the app's database may be a backup, or a copy whose original is still running.

import { pause } from '@/lib/destinations/with-retries';
import { IndexloomError } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { assertPassed } from '@/lib/model/runs/preflight';
import {
  closeGenerationsOfRun,
  generationsOfRun,
  markRunForRebuild,
  updateGeneration,
} from '@/lib/store/generations/generations';
import {
  findStream,
  forgetStream,
  NO_POSITION,
  readLeftoverSlots,
  recordLeftoverSlot,
  recordStream,
  updateStream,
  type Stream,
} from '@/lib/store/generations/streams';
import { finishRun } from '@/lib/store/runs/lifecycle';
import { logFailure } from '@/lib/store/runs/log';
import { bindLane } from '@/lib/sync/generation/bind';
import { whileHeld, type Job } from '@/lib/sync/run/job';
import type { Lane } from '@/lib/sync/run/lane';
import { openDatabase, type Database } from '../connection/database';
import { preflight, publishEntries } from '../preflight/preflight';
import { otherSlotName, publicationName, slotName } from './names';
import { isCopy, isForeign, readInstall } from './ownership';
import { atSlot, placeOf } from './reach-slot';
import { releaseStream } from './release-stream';
import { freeSlotName, readSlot, slotInUse, type SlotState } from './slot';

/** Beyond a lease, for the server to give up on a reader that has died. */
const READER_MARGIN_MS = 5000;

/** The pipeline's stream in the source that the run has now. One in another source is released first. */
export async function claimStream(job: Job, lanes: Lane[]): Promise<Stream> {
  const { host, db } = job;
  const { pipelineId } = job.run;
  // Preflight must be able to look at a standby, to say that it is one.
  const source = openDatabase(job.sourceConnection, { purpose: `run ${job.run.id}`, primary: 'prefer' }).under(
    job.pipeline.rowSecurity,
  );
  try {
    const place = await placeOf(host.store, job.connectionIds[job.pipeline.source] as string, source);
    const known = await findStream(db, pipelineId);
    if (known && (await isStillAt(job, known, place))) {
      return await whileHeld(job, async (tx) => {
        for (const { id, origin } of await generationsOfRun(tx, job.run.id)) {
          const isHere = origin?.address === known.address && origin.database === place.database;
          if (isHere && known.address !== place.address)
            await updateGeneration(tx, id, { origin: { ...origin, address: source.address } });
        }
        return updateStream(tx, known, place);
      });
    }

    if (known) {
      await markRunForRebuild(db, job.run.id, 'The source is now another server or database.');
      const { released, message } = await releaseStream(host, known, { force: true });
      await job.log(released ? 'info' : 'warning', `In the earlier source: ${message}`);
    }
    const plain = { ...job, source };
    const entries = (await Promise.all(lanes.map((lane) => bindLane(plain, lane)))).flat();
    // A copy of a server has its identity, so only the name tells a leftover slot from one made here.
    const isLeft = (await readLeftoverSlots(db)).some(({ slot }) => slot === slotName(pipelineId));
    const slot = isLeft ? otherSlotName(pipelineId) : await freeSlotName(source, pipelineId);
    const names = { slot, publication: publicationName(job.pipeline.name) };
    const checks = await preflight(source, entries, names);
    assertPassed(checks);
    for (const { status, message } of checks) if (status === 'warning') await job.log('warning', message);
    const install = await readInstall(host.store);
    const stream = await whileHeld(job, (tx) => recordStream(tx, { pipelineId, install, ...place, ...names }));
    await publishEntries(source, entries, stream.publication);
    return stream;
  } finally {
    await source.close();
  }
}

/** A new address may be a new name for the same server, or a standby that took the slot over with it. */
async function isStillAt(job: Job, known: Stream, place: Awaited<ReturnType<typeof placeOf>>): Promise<boolean> {
  if (known.database === null) return known.sourceId === place.sourceId;
  if (known.database !== place.database) return false;
  if (known.address === place.address) return true;
  if (!(await readSlot(job.source, known.slot))) return false;
  const old = await atSlot(job.host, known, (source) => source.identify()).catch(() => undefined);
  return !old || old.startedAt === (await job.source.identify()).startedAt;
}

/** Waits until nobody reads the slot, and takes a new one if it is not ours. No reader is ever forced out. */
export async function claimSlot(
  job: Job,
  source: Database,
  known: Stream,
): Promise<{ stream: Stream; slot?: SlotState }> {
  const deadline = Date.now() + job.host.leaseMs + READER_MARGIN_MS;
  let slot = await readSlot(source, known.slot);
  for (; slot?.active && Date.now() < deadline; slot = await readSlot(source, known.slot))
    await pause(100, job.brake.stopping);
  const install = await readInstall(job.host.store);
  const stream = await findStream(job.db, known.pipelineId);
  if (!stream) throw new Interruption('restart');

  if (!slot || !isForeign(stream, install, slot)) {
    if (slot?.active) throw slotInUse(stream.slot);
    return { slot, stream: await whileHeld(job, (tx) => updateStream(tx, stream, { install })) };
  }
  if (slot.active && isCopy(stream, install)) return standDown(job, stream);
  const reason =
    "The app's database was restored or copied, or another install has read the replication slot, so changes may have been missed.";
  return whileHeld(job, async (tx) => {
    await markRunForRebuild(tx, job.run.id, reason);
    await recordLeftoverSlot(tx, stream, { shared: true, obstacle: null });
    return {
      stream: await updateStream(tx, stream, { install, slot: otherSlotName(stream.pipelineId), ...NO_POSITION }),
    };
  });
}

/** Ends the run here, and touches neither the source nor an index: both are the original's. */
async function standDown(job: Job, stream: Stream): Promise<never> {
  const error = new IndexloomError(
    'copied_install',
    `This app database is a copy, and its original is still reading the slot ${stream.slot}. Live sync was ended here, and goes on there.`,
    { remedy: 'To run it here too, point the pipeline at indexes of its own, and start it again.' },
  );
  await whileHeld(job, async (tx) => {
    await forgetStream(tx, stream.pipelineId);
    await logFailure(tx, job.run.id, 'error', error);
    await closeGenerationsOfRun(tx, job.run.id);
    await finishRun(tx, job.run, { status: 'failed', error: error.report });
  });
  throw new Interruption('lost');
}
