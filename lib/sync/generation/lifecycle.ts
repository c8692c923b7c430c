// The life of a generation: one physical index, filled by one version of the mapping. Nothing here does I/O.
import type { IndexPlan } from '@/lib/model/engines/definition';
import { isKeyless } from '@/lib/model/engines/key-rule';
import type { Generation } from '@/lib/store/generations/generations';

export type GenerationState = Generation['state'];

/** Every move that `transition` accepts. A generation is forgotten when a later one replaces it, from any state. */
export const TRANSITIONS = {
  /** It has no ranges. One that is found in this state is never resumed, so moving back here spoils a generation. */
  preparing: ['loading'],
  /** Its ranges are being written. It is spoilt if the engine's count then disagrees with them. */
  loading: ['loaded', 'preparing'],
  /** It waits at the gates. A load in place has nothing to swap. */
  loaded: ['swapping', 'current'],
  /** The swap is decided, and may have happened. It is spoilt if its staging index turns out to be gone. */
  swapping: ['current', 'preparing'],
  /** Searches reach it. The database allows one of these for each index. */
  current: [],
} as const satisfies Record<GenerationState, readonly GenerationState[]>;

export type Successor<From extends GenerationState> = (typeof TRANSITIONS)[From][number];

type Facts = Pick<Generation, 'state' | 'runId' | 'rebuildReason'> & { plan: Pick<IndexPlan, 'entries'> };

export type NextStep<Known> = { step: 'swap' | 'load' | 'publish' | 'serve'; generation: Known } | { step: 'prepare' };

/**
 * What a run must do next to have its index loaded, given that index's generations, oldest first. `fits` tells
 * whether one was planned from a mapping that gives the same documents as the run's.
 */
export function nextStep<Known extends Facts>(
  generations: Known[],
  runId: number,
  fits: (generation: Known) => boolean,
): NextStep<Known> {
  // Whichever run decided on it, since it may have happened.
  const swapping = generations.find(({ state }) => state === 'swapping');
  if (swapping) return { step: 'swap', generation: swapping };

  const isSound = (one: Known): boolean => one.runId === runId && !one.rebuildReason && fits(one);
  const current = generations.find(({ state }) => state === 'current');
  if (current && isSound(current)) return { step: 'serve', generation: current };

  const generation = generations.at(-1);
  if (!generation || !isSound(generation)) return { step: 'prepare' };
  if (generation.state === 'loaded') return { step: 'publish', generation };
  // Rows with no key are read by one query, which cannot go on from the middle.
  const resumable = generation.state === 'loading' && !generation.plan.entries.some(isKeyless);
  return resumable ? { step: 'load', generation } : { step: 'prepare' };
}

/** Whether searches reach it, or may already. */
export function mayServe({ state }: Pick<Generation, 'state'>): boolean {
  return state === 'current' || state === 'swapping';
}

/** The generation whose documents the index holds: the current one, or else a load in place that did not finish. */
export function holderOf<Known extends Pick<Generation, 'state'>>(generations: Known[]): Known | undefined {
  return generations.find(({ state }) => state === 'current') ?? generations.at(-1);
}
