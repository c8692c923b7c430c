import { and, eq, inArray, isNotNull, sql } from 'drizzle-orm';
import { generations, pendingKeys } from '@/lib/store/schema/generations';
import type { Rig } from './rig';
import type { Scene } from './scene';

/** Moves the clock past the time in which the scene's writes of unknown outcome may land. */
export async function endUnsureTime({ store: { db } }: Rig, scene: Scene) {
  const ids = (await scene.generations()).map(({ id }) => id);
  await db
    .update(generations)
    .set({ unsureUntil: sql`now()` })
    .where(eq(generations.pipelineId, scene.pipelineId));
  const waiting = and(inArray(pendingKeys.generationId, ids), isNotNull(pendingKeys.repeatAt));
  await db
    .update(pendingKeys)
    .set({ repeatAt: sql`now()` })
    .where(waiting);
}

/** How many keys have yet to be delivered, and how many wait to be delivered once more. */
export async function countPending({ store: { db } }: Rig, scene: Scene) {
  const ids = (await scene.generations()).map(({ id }) => id);
  const keys = await db.select().from(pendingKeys).where(inArray(pendingKeys.generationId, ids));
  const repeated = keys.filter(({ repeatAt }) => repeatAt).length;
  return { due: keys.length - repeated, repeated };
}
