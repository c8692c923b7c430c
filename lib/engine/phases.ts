import type { RunPhase } from '@/lib/model/run';
import type { Run } from '@/lib/store/run-control';
import { enterPhase } from '@/lib/store/run-log';
import { updateTargets } from '@/lib/store/run-progress';
import type { Db } from '@/lib/store/store';
import type { Lane } from './lane';

/** When lanes differ, the run is in the first of these that any of them is in. */
const PRECEDENCE: RunPhase[] = ['loading', 'comparing', 'repairing', 'preparing', 'waiting', 'swapping', 'following'];

/** Gives the function by which a lane enters a phase, or leaves the last one. */
export function createPhases(db: Db, run: Run): (lane: Lane, phase: RunPhase | undefined) => Promise<void> {
  const phases = new Map<Lane, RunPhase | undefined>();
  let shown = run.phase;
  return async (lane, phase) => {
    if (phases.get(lane) === phase) return;
    phases.set(lane, phase);
    if (phase) await updateTargets(db, lane, { phase });
    const present = new Set(phases.values());
    const overall = PRECEDENCE.find((candidate) => present.has(candidate));
    if (!overall || overall === shown) return;
    shown = overall;
    await enterPhase(db, run.id, overall);
  };
}
