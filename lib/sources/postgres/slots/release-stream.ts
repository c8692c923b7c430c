import { PassingError, toReport } from '@/lib/model/errors';
import { Interruption } from '@/lib/model/runs/interruption';
import {
  findStream,
  forgetStream,
  recordLeftoverSlot,
  type LeftoverSlot,
  type Stream,
} from '@/lib/store/generations/streams';
import { whileHeldIfGiven, type Lease } from '@/lib/store/runs/lifecycle';
import { isStoreOutage, type StoreContext } from '@/lib/store/store';
import { isForeign, readInstall } from './ownership';
import { atSlot, SLOT_ELSEWHERE } from './reach-slot';
import { dropSlotSql, readSlot, releaseReplication } from './slot';

export interface Release {
  released: boolean;
  /** What was done, or what is left to do. */
  message: string;
}

/**
 * Drops a pipeline's slot and publication, and forgets them. One that is out of reach becomes a leftover slot, which
 * is shown and tried again. Without `force`, a source that is merely down is an error, and nothing changes.
 * A worker gives its `lease`, or it might wake after a takeover and forget its successor's slot.
 */
export async function releaseStream(
  context: StoreContext,
  stream: Stream,
  { force = false, lease }: { force?: boolean; lease?: Lease } = {},
): Promise<Release> {
  const { store } = context;
  const { pipelineId, slot } = stream;

  async function leave(why: Pick<LeftoverSlot, 'shared' | 'obstacle'>, message: string): Promise<Release> {
    await whileHeldIfGiven(store.db, lease, async (tx) => {
      if (await forgetStream(tx, pipelineId)) await recordLeftoverSlot(tx, stream, why);
    });
    return { released: false, message };
  }

  try {
    return await atSlot(context, stream, async (source) => {
      const state = await readSlot(source, slot);
      if (state && isForeign((await findStream(store.db, pipelineId)) ?? stream, await readInstall(store), state)) {
        return leave(
          { shared: true, obstacle: null },
          `The slot ${slot} was left alone, since another install may be using it.`,
        );
      }
      const message = await releaseReplication(source, stream);
      await whileHeldIfGiven(store.db, lease, (tx) => forgetStream(tx, pipelineId));
      return { released: true, message };
    });
  } catch (error) {
    const { code, message } = toReport(error);
    if (error instanceof Interruption || isStoreOutage(error) || (code !== SLOT_ELSEWHERE && !force)) throw error;
    return leave(
      { shared: isForeign(stream, await readInstall(store), undefined), obstacle: message },
      `The slot ${slot} at ${stream.address ?? 'the source'} could not be dropped, and holds WAL there. Indexloom keeps trying. To drop it yourself: ${dropSlotSql(slot)}`,
    );
  }
}

/** Throws when the source is down. A worker may have variables that this process lacks, so no other failure counts. */
export async function assertReleasable(context: StoreContext, stream: Stream): Promise<void> {
  await atSlot(context, stream, async () => undefined).catch((error: unknown) => {
    if (error instanceof PassingError) throw error;
  });
}
