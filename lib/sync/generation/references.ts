// An engine ties a reference to one physical index. So the lanes of a group are rebuilt under one token, and the
// generations that share it are held, served and rolled back as a set. An index outside the group cannot follow them.
import { cascadeRefusal, referenceRefusal, type LoadRefusal, type Referrer } from '@/lib/model/engines/load-refusal';
import { IndexloomError } from '@/lib/model/errors';
import { currentGeneration, generationsOfIndex, type Generation } from '@/lib/store/generations/generations';
import { callEngine } from '../run/call-engine';
import type { Job } from '../run/job';
import { describeLane, type Lane } from '../run/lane';
import { standsBy } from './lifecycle';

export interface Member {
  lane: Lane;
  generation: Generation;
}

/** The generations of this one's set that stand by, in the group's order. Undefined when one of the set is gone. */
export async function setOf(job: Job, lane: Lane, generation: Generation): Promise<Member[] | undefined> {
  const members: Member[] = [];
  for (const other of lane.group) {
    const own = other === lane ? [generation] : await generationsOfIndex(job.db, other);
    const found = own.find((one) => one.token === generation.token && (standsBy(one) || one.state === 'current'));
    if (!found) return undefined;
    if (standsBy(found)) members.push({ lane: other, generation: found });
  }
  return members;
}

/** Refuses a load that would break or empty an index that refers to this one. */
export async function assertLoadSparesOthers(job: Job, lane: Lane): Promise<void> {
  refuse(referenceRefusal(lane.target.destination, describeLane(lane), await outsidersOf(job, lane)));
}

const sparedUntil = new WeakMap<Lane, number>();

/** The same for deleting some documents. A look at every index is costly, so a good answer stands for a moment. */
export async function assertDeletesSpareOthers(job: Job, lane: Lane): Promise<void> {
  if (Date.now() < (sparedUntil.get(lane) ?? 0)) return;
  refuse(cascadeRefusal(lane.target.destination, describeLane(lane), await outsidersOf(job, lane)));
  sparedUntil.set(lane, Date.now() + job.timings.inspectMs);
}

function refuse(refusal: LoadRefusal | undefined): void {
  if (refusal) throw new IndexloomError(refusal.code, refusal.message, { remedy: refusal.remedy });
}

async function outsidersOf(job: Job, lane: Lane): Promise<Referrer[]> {
  const { writer, engine, indexName, destination, group } = lane;
  if (!writer.referrers) return [];
  const outsiders: Referrer[] = [];
  for (const referrer of await callEngine(job, lane, () => writer.referrers!(indexName))) {
    const own = job.lanes.find((other) => other.destination === destination && other.indexName === referrer.name);
    if (own && group.includes(own)) continue;
    // A reference that this version of the mapping has given up need not be kept working.
    const serving = own && (await currentGeneration(job.db, own));
    if (!serving || !engine.references?.(serving.plan.mapping).includes(indexName)) outsiders.push(referrer);
  }
  return outsiders;
}
