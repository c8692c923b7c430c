import { chunk } from 'es-toolkit';
import { databaseError } from '@/lib/postgres/connection/source-error';
import { openChangeStream } from '@/lib/postgres/replication/change-stream';
import { publishEntries } from '@/lib/postgres/replication/preflight';
import { readPublication } from '@/lib/postgres/replication/publication';
import { keysOfLinks } from '@/lib/postgres/replication/root-keys';
import { createSlot, dropSlot, evictReader, readSlot } from '@/lib/postgres/replication/slot';
import { awaitVisible } from '@/lib/postgres/replication/visibility';
import { generationsOfRun, isGeneration, markForRebuild } from '@/lib/store/generations';
import { addPending } from '@/lib/store/pending-keys';
import { Doorbell } from '../doorbell';
import { isFinal, logLine } from '../failures';
import { Brake } from '../interruption';
import { whileHeld, type Job } from '../job';
import { Changes, type ChangeBatch } from './changes';
import type { Live } from './live';

/** What the stream fails with when its publication did not exist at the position that it has reached. */
const UNDEFINED_OBJECT = '42704';
/** Delivery starts on the first keys of a burst while the rest are being stored. */
const KEYS_PER_RING = 1000;

/** Turns the log into pending keys, reconnecting for as long as it takes. No destination can hold it up. */
export async function capture(job: Job, live: Live): Promise<never> {
  const activity = { name: 'Capture' };
  for (let unreadable = false; ;) {
    try {
      await ensureSlot(job, live, unreadable);
      unreadable = false;
      await follow(job, live, () => live.troubles.clear(activity));
    } catch (error) {
      unreadable ||= databaseError(error)?.code === UNDEFINED_OBJECT && live.capture.streaming;
      live.capture = { streaming: false, behindSince: live.capture.behindSince ?? Date.now() };
      await live.troubles.endure(job, activity, error);
    }
  }
}

/** Dropping comes before marking, and marking before creating, so no generation is left believing in the old slot. */
async function ensureSlot(job: Job, { source, stream, alone }: Live, unreadable: boolean): Promise<void> {
  const slot = await readSlot(source, stream.slot);
  const publication = await source.read((client) => readPublication(client, stream.publication));
  await whileHeld(job, () => Promise.resolve());
  if (slot && !slot.lost && publication && !unreadable) return evictReader(source, stream.slot);

  await dropSlot(source, stream.slot);
  const what = !slot ? 'slot was dropped' : slot.lost ? 'slot was invalidated' : 'publication was dropped';
  for (const { id } of await generationsOfRun(job.db, job.run.id)) {
    await markForRebuild(job.db, id, `The replication ${what}, so changes may have been missed.`);
  }
  await alone(() => publishEntries(source, [], stream.publication));
  await createSlot(source, stream.slot);
}

async function follow(job: Job, live: Live, onStreaming: () => Promise<void>): Promise<void> {
  const changes = new Changes(live.following.of);
  const doorbell = new Doorbell();
  const { failed, acknowledge, resume, close } = await openChangeStream(live.source, {
    ...live.stream,
    silenceMs: job.host.leaseMs,
    onMessage(message) {
      changes.add(message);
      if (changes.full || message.type === 'commit' || message.type === 'keepalive') doorbell.ring();
      return !changes.full;
    },
  });

  async function store(inner: Job): Promise<never> {
    await onStreaming();
    for (;;) {
      await doorbell.wait(1000, inner.brake.stopping);
      inner.brake.stopping.throwIfAborted();
      const batch = changes.take();
      resume();
      live.capture.behindSince = batch.oldestCommit?.getTime();
      if (batch.xids.size > 0) await storeBatch(inner, live, batch);
      // Only now, with the keys committed in the app's database, may the source forget the changes.
      if (batch.position !== undefined) acknowledge(batch.position);
      live.capture.behindSince = changes.batch.oldestCommit?.getTime();
    }
  }

  live.capture.streaming = true;
  const brake = new Brake().follow(job.brake.stopping);
  failed.catch((error: unknown) => brake.stop(error));
  try {
    await store({ ...job, brake });
  } catch (error) {
    throw brake.stopping.reason ?? error;
  } finally {
    brake.release();
    await close();
  }
}

async function storeBatch(job: Job, { source, following }: Live, batch: ChangeBatch): Promise<void> {
  await awaitVisible(source, batch.xids, job.brake.stopping);
  for (const [id, reason] of batch.marks) await markForRebuild(job.db, id, reason);
  for (const [{ generationId, entry, route }, links] of batch.links) {
    try {
      await keysOfLinks(source, route, [...links], async (keys) => {
        for (const some of chunk(keys, KEYS_PER_RING)) {
          job.brake.stopping.throwIfAborted();
          await addPending(job.db, isGeneration(generationId), entry, some, batch.oldestCommit);
          following.generations.get(generationId)?.doorbell.ring();
        }
      });
    } catch (error) {
      // One index whose tables no longer fit must not hold the log back for the others.
      if (!isFinal(error)) throw error;
      await markForRebuild(job.db, generationId, logLine(error));
    }
  }
}
