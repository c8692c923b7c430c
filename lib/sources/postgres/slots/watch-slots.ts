import pLimit from 'p-limit';
import { DEFAULT_MAX_RETAINED_WAL_MB } from '@/lib/model/definition/pipeline';
import { IndexloomError } from '@/lib/model/errors';
import { formatBytes } from '@/lib/model/format';
import { MEGABYTE } from '@/lib/model/monitoring/live-checks';
import { ofRun } from '@/lib/store/generations/generations';
import { markForPass } from '@/lib/store/generations/marks';
import {
  claimSlotsToLookAt,
  forgetLeftoverSlot,
  isPublicationInUse,
  updateLeftoverSlot,
  updateStream,
  type LeftoverSlot,
  type Stream,
} from '@/lib/store/generations/streams';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { findUnfinishedRun } from '@/lib/store/runs/control';
import { logEvent } from '@/lib/store/runs/log';
import type { StoreContext } from '@/lib/store/store';
import { protectWrites } from '../preflight/publication';
import { isForeign, readInstall } from './ownership';
import { atSlot } from './reach-slot';
import { dropSlot, readSlot, releaseReplication, type SlotState } from './slot';

/** Longer than a restart of the other install takes. */
const SHARED_SLOT_PATIENCE_MS = 10 * 60_000;
/** A reader of our own is gone by then, so one that is still there belongs to another install. */
const OWN_READER_GONE_MS = 2 * 60_000;
const AT_ONCE = 4;

/**
 * Measures every slot that this install knows of, whether or not a run reads it, and keeps each from harming its
 * source. Workers and the web process all call it, and each slot is taken by one of them.
 */
export async function watchSlots(context: StoreContext, everyMs: number): Promise<void> {
  const [streams, leftovers] = await claimSlotsToLookAt(context.store.db, everyMs);
  const looks = [
    ...streams.map((stream) => () => lookAtStream(context, stream)),
    ...leftovers.map((leftover) => () => lookAtLeftover(context, leftover)),
  ];
  await pLimit(AT_ONCE).map(looks, (look) => look());
}

async function lookAtStream(context: StoreContext, stream: Stream): Promise<void> {
  const { db } = context.store;
  const { definition } = await loadVersion(db, stream.pipelineId);
  const limitMb = definition.maxRetainedWalMb ?? DEFAULT_MAX_RETAINED_WAL_MB;
  const live = await findUnfinishedRun(db, stream.pipelineId, 'live');
  await atSlot(context, stream, async (source) => {
    const slot = await readSlot(source, stream.slot);
    await updateStream(db, stream, measuresOf(stream, slot));
    // Unread at two looks in a row, so not merely between two connections.
    const isOver = slot && !slot.active && slot.retainedBytes > limitMb * MEGABYTE;
    if (isOver && stream.unreadSince && !isForeign(stream, await readInstall(context.store), undefined)) {
      await dropSlot(source, stream.slot);
      await updateStream(db, stream, { retainedBytes: 0 });
      const reason = `Nobody read the replication slot, and it held ${formatBytes(slot.retainedBytes)} of WAL, which is over maxRetainedWalMb. It was released.`;
      if (live) await markForPass(db, ofRun(live.id), reason, { staleSince: stream.unreadSince });
    }
    // A run that reads the slot sees to this itself, and sooner.
    const mended = slot?.active ? undefined : await protectWrites(source, stream.publication);
    if (mended && live) await logEvent(db, live.id, 'warning', mended);
  }).catch((error: unknown) => {
    // Health shows the age of the last measure, and the run says what is wrong with its source.
    if (!(error instanceof IndexloomError)) throw error;
  });
}

async function lookAtLeftover(context: StoreContext, leftover: LeftoverSlot): Promise<void> {
  const { db } = context.store;
  const { id, slot: name, publication, lookedAt, createdAt, unreadSince } = leftover;
  const ago = (moment: Date | null): number => lookedAt.getTime() - (moment ?? lookedAt).getTime();
  try {
    await atSlot(context, leftover, async (source) => {
      const slot = await readSlot(source, name);
      const isDue = !leftover.shared || ago(unreadSince) > SHARED_SLOT_PATIENCE_MS;
      if (slot?.active ? ago(createdAt) < OWN_READER_GONE_MS : slot && !isDue)
        return updateLeftoverSlot(db, id, { ...measuresOf(leftover, slot), obstacle: null });
      if (!slot?.active) {
        const inUse = await isPublicationInUse(db, publication);
        await releaseReplication(source, { slot: name, publication: inUse ? undefined : publication });
      }
      await forgetLeftoverSlot(db, id);
    });
  } catch (error) {
    if (!(error instanceof IndexloomError)) throw error;
    await updateLeftoverSlot(db, id, { obstacle: error.message });
  }
}

function measuresOf(
  { lookedAt, unreadSince }: Stream | LeftoverSlot,
  slot: SlotState | undefined,
): Pick<Stream, 'retainedBytes' | 'measuredAt' | 'unreadSince'> {
  const unread = slot && !slot.active;
  return {
    retainedBytes: slot?.retainedBytes ?? 0,
    measuredAt: lookedAt,
    unreadSince: unread ? (unreadSince ?? lookedAt) : null,
  };
}
