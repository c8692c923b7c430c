// The life of a generation: one physical index, filled by one version of the mapping. Nothing here does I/O.
import type { IndexPlan } from '@/lib/model/engines/definition';
import { isKeyless } from '@/lib/model/engines/key-rule';
import type { RunMode } from '@/lib/model/runs/run';
import type { Generation } from '@/lib/store/generations/generations';

export type GenerationState = Generation['state'];

/** Every move that `transition` accepts. One that does not serve can also be given up, which makes it `dropping`. */
export const TRANSITIONS = {
  /** It has no ranges. One that is found in this state is never resumed, so moving back here spoils a generation. */
  preparing: ['loading'],
  /** Its ranges are being written. It is spoilt if the engine's count then disagrees with them. */
  loading: ['loaded', 'preparing'],
  /** It waits at the gates. A load in place has nothing to swap. */
  loaded: ['swapping', 'held', 'current'],
  /** A release that a gate has stopped. A user can promote it, and a newer version has it judged again. */
  held: ['swapping', 'held'],
  /** The swap is decided, and may have happened. It is given up if its index turns out to be gone. */
  swapping: ['current', 'dropping'],
  /** Searches reach it. The database allows one of these for each index. Its successor's move makes it `previous`. */
  current: [],
  /** A release has replaced it, and it is kept for a rollback. */
  previous: ['swapping'],
  /** Its index is to be dropped, and then it is forgotten. */
  dropping: [],
} as const satisfies Record<GenerationState, readonly GenerationState[]>;

export type Successor<From extends GenerationState> = (typeof TRANSITIONS)[From][number];

type Facts = Pick<Generation, 'state' | 'runId' | 'rebuildReason' | 'declined'> & { plan: Pick<IndexPlan, 'entries'> };

export type NextStep<Known> =
  { step: 'swap' | 'load' | 'publish' | 'serve' | 'wait'; generation: Known } | { step: 'prepare' };

/**
 * What a run must do next to have its index loaded, given that index's generations, oldest first. `fits` tells
 * whether one was planned from a mapping that gives the same documents as the run's.
 */
export function nextStep<Known extends Facts>(
  generations: Known[],
  run: { id: number; version: number; mode: RunMode },
  fits: (generation: Known) => boolean,
): NextStep<Known> {
  // Whichever run decided on it, since it may have happened.
  const swapping = generations.find(({ state }) => state === 'swapping');
  if (swapping) return { step: 'swap', generation: swapping };

  const isSound = (one: Known): boolean => one.runId === run.id && !one.rebuildReason && fits(one);
  const current = currentOf(generations);
  if (current && isSound(current)) return { step: 'serve', generation: current };

  // A full run is asked for a load. Any other leaves a release that awaits a user, or that one has turned down, as it is.
  const held = generations.find(({ state }) => state === 'held');
  if (held && (isSound(held) || (run.mode !== 'full' && fits(held) && !held.rebuildReason)))
    return { step: 'wait', generation: held };
  if (current?.declined?.version === run.version && run.mode !== 'full') return { step: 'wait', generation: current };
  const generation = generations.findLast(isBuilding);
  if (!generation || !isSound(generation)) return { step: 'prepare' };
  if (generation.state === 'loaded') return { step: 'publish', generation };
  // Rows with no key are read by one query, which cannot go on from the middle.
  const resumable = generation.state === 'loading' && !generation.plan.entries.some(isKeyless);
  return resumable ? { step: 'load', generation } : { step: 'prepare' };
}

export function isBuilding({ state }: Pick<Generation, 'state'>): boolean {
  return state === 'preparing' || state === 'loading' || state === 'loaded';
}

/** Whether it is complete, and kept beside the one that serves. */
export function standsBy({ state }: Pick<Generation, 'state'>): boolean {
  return state === 'held' || state === 'previous';
}

export function currentOf<Known extends Pick<Generation, 'state'>>(generations: Known[]): Known | undefined {
  return generations.find(({ state }) => state === 'current');
}

/** The generation whose documents the index holds: the current one, or else a load in place that did not finish. */
export function holderOf<Known extends Pick<Generation, 'state'>>(generations: Known[]): Known | undefined {
  return currentOf(generations) ?? generations.findLast(isBuilding);
}
