import { chunk } from 'es-toolkit';
import { PassingError, toReport } from '@/lib/model/errors';
import { Doorbell } from '@/lib/model/runs/doorbell';
import { Interruption } from '@/lib/model/runs/interruption';
import { databaseError } from '@/lib/sources/postgres/connection/source-error';
import { openChangeStream } from '@/lib/sources/postgres/log/change-stream';
import { Changes, type ChangeBatch } from '@/lib/sources/postgres/log/changes';
import { History } from '@/lib/sources/postgres/log/history';
import { awaitVisible } from '@/lib/sources/postgres/log/visibility';
import { publishEntries } from '@/lib/sources/postgres/preflight/preflight';
import { readPublication } from '@/lib/sources/postgres/preflight/publication';
import { keysOfLinks } from '@/lib/sources/postgres/routes/root-keys';
import { claimSlot } from '@/lib/sources/postgres/slots/claim-slot';
import { createSlot, dropSlot, type SlotState } from '@/lib/sources/postgres/slots/slot';
import { isGeneration, markForRebuild, markRunForRebuild, updateGeneration } from '@/lib/store/generations/generations';
import { addPending } from '@/lib/store/generations/pending-keys';
import { NO_POSITION, recordPosition, updateStream } from '@/lib/store/generations/streams';
import { rejectUnreadable } from '@/lib/sync/deliver/rejections';
import { Brake } from '@/lib/sync/run/brake';
import { whileHeld, type Job } from '@/lib/sync/run/job';
import { isFinal, publicWords } from '@/lib/sync/run/troubles';
import type { Live } from './run-live';

/** What the stream fails with when its publication did not exist at the position that it has reached. */
const UNDEFINED_OBJECT = '42704';
/** Delivery starts on the first keys of a burst while the rest are being stored. */
const KEYS_PER_RING = 1000;

/** How often the position is recorded and acknowledged. Recording it writes WAL, which may move it again. */
const RECORD_EVERY_MS = 1000;
const REWOUND = 'source_rewound';
const WENT_BACK =
  'The source has gone back to an earlier state, as after a restore, so the index may hold changes that it has lost.';

/** Turns the log into pending keys, reconnecting for as long as it takes. No destination can hold it up. */
export async function capture(job: Job, live: Live): Promise<never> {
  const activity = { name: 'Capture' };
  for (let fault: string | undefined; ;) {
    try {
      const slot = await ensureSlot(job, live, fault);
      fault = undefined;
      await follow(job, live, slot, () => live.troubles.clear(activity));
    } catch (error) {
      if (toReport(error).code === REWOUND) fault = WENT_BACK;
      if (databaseError(error)?.code === UNDEFINED_OBJECT && live.capture.streaming)
        fault = missed('publication was dropped');
      live.capture = { streaming: false, behindSince: live.capture.behindSince ?? Date.now() };
      await live.troubles.endure(job, activity, error);
    }
  }
}

function missed(what: string): string {
  return `The replication ${what}, so changes may have been missed.`;
}

/** Marking comes before creating, so no generation is left believing in the old slot. `fault` is why that is no use. */
async function ensureSlot(
  job: Job,
  live: Live,
  fault: string | undefined,
): Promise<Pick<SlotState, 'confirmed' | 'current'>> {
  const { source, alone } = live;
  const { stream, slot } = await claimSlot(job, source, live.stream);
  live.stream = stream;
  const publication = await source.read((client) => readPublication(client, stream.publication));
  if (!slot || slot.lost) fault = missed(slot ? 'slot was invalidated' : 'slot was dropped');
  else if (slot.current < (stream.acknowledged ?? 0n)) fault = WENT_BACK;
  else if (!publication) fault = missed('publication was dropped');
  else if (!fault) return slot;

  await dropSlot(source, stream.slot);
  await whileHeld(job, async (tx) => {
    await markRunForRebuild(tx, job.run.id, fault, new Date(live.capture.behindSince ?? Date.now()));
    await updateStream(tx, stream, NO_POSITION);
  });
  await alone(() => publishEntries(source, [], stream.publication));
  const start = await createSlot(source, stream.slot);
  live.stream = await whileHeld(job, (tx) =>
    updateStream(tx, stream, { acknowledged: start, lastCommitPosition: start }),
  );
  return { confirmed: start, current: start };
}

async function follow(
  job: Job,
  live: Live,
  slot: Pick<SlotState, 'confirmed' | 'current'>,
  onProgress: () => Promise<void>,
): Promise<void> {
  const changes = new Changes(live.following.of);
  const doorbell = new Doorbell();
  const history = new History(live.stream, slot.confirmed);
  const { failed, acknowledge, resume, close } = await openChangeStream(live.source, {
    ...live.stream,
    silenceMs: job.host.leaseMs,
    mayRead: () => job.host.silentMs() < job.host.leaseMs,
    onMessage(message) {
      if (!history.agreesWith(message)) throw new PassingError(REWOUND, WENT_BACK);
      changes.add(message);
      if (changes.full || message.type === 'commit' || message.type === 'keepalive') doorbell.ring();
      return !changes.full;
    },
  });
  const began = live.stream.acknowledged ?? slot.confirmed;
  let [reached, recorded, recordedAt] = [0n, 0n, 0];

  /** Only with the keys and the position committed in the app's database may the source forget the changes. */
  async function record(): Promise<void> {
    if (reached === recorded || !history.proven) return;
    if (!(await recordPosition(job.db, job.run, live.stream, history.position))) throw new Interruption('lost');
    [recorded, recordedAt] = [reached, Date.now()];
    acknowledge(recorded);
  }

  async function store(inner: Job): Promise<never> {
    for (;;) {
      await doorbell.wait(RECORD_EVERY_MS, inner.brake.stopping);
      inner.brake.stopping.throwIfAborted();
      const batch = changes.take();
      resume();
      live.capture.behindSince = batch.oldestCommit?.getTime() ?? live.capture.behindSince;
      if (batch.xids.size > 0) await storeBatch(inner, live, batch);
      history.advance(batch);
      reached = batch.position ?? reached;
      if (Date.now() - recordedAt >= RECORD_EVERY_MS) await record();
      if (reached >= slot.current) live.capture.behindSince = changes.batch.oldestCommit?.getTime();
      // Connecting is no recovery: a stream may fail at the same change every time.
      if (reached > began || reached >= slot.current) await onProgress();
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
    await record().catch(() => undefined);
    await close();
  }
}

async function storeBatch(job: Job, { source, following }: Live, batch: ChangeBatch): Promise<void> {
  await awaitVisible(source, batch.xids, job.brake.stopping);
  for (const id of batch.truncated) await updateGeneration(job.db, id, { loss: 'logged' });
  for (const [id, reason] of batch.marks) await markForRebuild(job.db, id, reason, batch.oldestCommit);
  for (const [{ generationId, entry, route }, links] of batch.links) {
    try {
      await keysOfLinks(source, route, [...links], async (keys, unreadable) => {
        const follower = following.generations.get(generationId);
        if (follower) await rejectUnreadable(job, { ...follower, id: generationId }, entry, unreadable);
        for (const some of chunk(keys, KEYS_PER_RING)) {
          job.brake.stopping.throwIfAborted();
          await addPending(job.db, isGeneration(generationId), entry, some, batch.oldestCommit);
          follower?.doorbell.ring();
        }
      });
    } catch (error) {
      // One index whose tables no longer fit must not hold the log back for the others.
      if (!isFinal(error)) throw error;
      await markForRebuild(job.db, generationId, publicWords(error));
    }
  }
}
