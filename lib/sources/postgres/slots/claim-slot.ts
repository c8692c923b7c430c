// Which source a live run follows, and through which slot. None of it is assumed: the source may have been moved or
// restored, and the app's database may be a backup, or a copy whose original is still running.

import { setTimeout as sleep } from 'node:timers/promises';
import { IndexloomError } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import { assertPassed } from '@/lib/model/runs/preflight';
import type { LogReader } from '@/lib/sources/feed';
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
import { whileHeld } from '@/lib/store/runs/lifecycle';
import type { BoundEntry } from '../catalog/bound-entry';
import type { Database } from '../connection/database';
import { preflight, publishEntries } from '../preflight/preflight';
import { otherSlotName, publicationName, slotName } from './names';
import { isCopy, isForeign, readInstall } from './ownership';
import { atSlot, placeOf } from './reach-slot';
import { releaseStream } from './release-stream';
import { freeSlotName, readSlot, slotInUse, type SlotState } from './slot';

/** The pipeline's stream in the source that the run has now. One in another source is released first. */
export async function claimStream(
  reader: LogReader,
  source: Database,
  bindEntries: () => Promise<BoundEntry[]>,
): Promise<Stream> {
  const { store, run } = reader;
  const { pipelineId } = run;
  const place = await placeOf(store, reader.sourceId, source);
  const known = await findStream(store.db, pipelineId);
  if (known && (await isStillAt(reader, source, known, place))) {
    return whileHeld(store.db, run, async (tx) => {
      if (known.address && known.address !== source.address)
        await reader.onNewAddress(tx, place.database!, known.address, source.address);
      return updateStream(tx, known, place);
    });
  }
  if (known) {
    await reader.onGap(store.db, 'source', 'The source is now another server or database.');
    const { released, message } = await releaseStream(reader, known, { force: true, lease: run });
    await reader.log(released ? 'info' : 'warning', `In the earlier source: ${message}`);
  }

  const entries = await bindEntries();
  // A copy of a server has its identity, so only the name tells a leftover slot from one made here.
  const isLeft = (await readLeftoverSlots(store.db)).some(({ slot }) => slot === slotName(pipelineId));
  const slot = isLeft ? otherSlotName(pipelineId) : await freeSlotName(source, pipelineId);
  const names = { slot, publication: publicationName(reader.pipelineName) };
  const checks = await preflight(source, entries, names);
  assertPassed(checks);
  for (const { status, message } of checks) if (status === 'warning') await reader.log('warning', message);
  const install = await readInstall(store);
  const stream = await whileHeld(store.db, run, (tx) => recordStream(tx, { pipelineId, install, ...place, ...names }));
  await publishEntries(source, entries, stream.publication);
  return stream;
}

/** A new address may be a new name for the same server, or a standby that took the slot over with it. */
async function isStillAt(
  reader: LogReader,
  source: Database,
  known: Stream,
  place: Awaited<ReturnType<typeof placeOf>>,
): Promise<boolean> {
  if (known.database === null) return known.sourceId === place.sourceId;
  if (known.database !== place.database) return false;
  if (known.address === place.address) return true;
  if (!(await readSlot(source, known.slot))) return false;
  const old = await atSlot(reader, known, (earlier) => earlier.identify()).catch(() => undefined);
  return !old || old.startedAt === (await source.identify()).startedAt;
}

/** Waits until nobody reads the slot, and takes a new one if it is not ours. No reader is ever forced out. */
export async function claimSlot(
  reader: LogReader,
  source: Database,
  known: Stream,
): Promise<{ stream: Stream; slot?: SlotState }> {
  const { store, run, timings } = reader;
  const deadline = Date.now() + timings.leaseMs + timings.marginMs;
  let slot = await readSlot(source, known.slot);
  for (; slot?.active && Date.now() < deadline; slot = await readSlot(source, known.slot))
    await sleep(100, undefined, { signal: reader.signal });

  const install = await readInstall(store);
  const stream = await findStream(store.db, known.pipelineId);
  if (!stream) throw new Interruption('restart');
  if (!slot || !isForeign(stream, install, slot)) {
    if (slot?.active) throw slotInUse(stream.slot);
    return { slot, stream: await whileHeld(store.db, run, (tx) => updateStream(tx, stream, { install })) };
  }
  if (slot.active && isCopy(stream, install)) return leaveToOriginal(reader, stream);

  const reason =
    "The app's database was restored or copied, or another install has read the replication slot, so changes may have been missed.";
  return whileHeld(store.db, run, async (tx) => {
    await reader.onGap(tx, 'records', reason);
    await recordLeftoverSlot(tx, stream, { shared: true, obstacle: null });
    return {
      stream: await updateStream(tx, stream, { install, slot: otherSlotName(stream.pipelineId), ...NO_POSITION }),
    };
  });
}

/** Ends the run here, and touches neither the source nor an index: both are the original's. */
async function leaveToOriginal(reader: LogReader, stream: Stream): Promise<never> {
  const error = new IndexloomError(
    'copied_install',
    `This app database is a copy, and its original is still reading the slot ${stream.slot}. Live sync was ended here, and goes on there.`,
    { remedy: 'To run it here too, point the pipeline at indexes of its own, and start it again.' },
  );
  await whileHeld(reader.store.db, reader.run, async (tx) => {
    await forgetStream(tx, stream.pipelineId);
    await reader.onCopy(tx, error);
  });
  throw new Interruption('lost');
}
