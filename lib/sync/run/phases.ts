import { compact, minBy } from 'es-toolkit';
import pLimit from 'p-limit';
import type { RunPhase } from '@/lib/model/runs/run';
import type { Run } from '@/lib/store/runs/control';
import { held } from '@/lib/store/runs/lifecycle';
import { enterPhase } from '@/lib/store/runs/log';
import { updateTargets } from '@/lib/store/runs/progress';
import type { Db } from '@/lib/store/store';
import type { Lane } from './lane';

const ORDER: RunPhase[] = [
  'queued',
  'preparing',
  'comparing',
  'repairing',
  'loading',
  'waiting',
  'swapping',
  'following',
];

/** A run is as far as its slowest lane. It never steps back, but for live sync as it begins a rebuild. */
function overallPhase(lanes: RunPhase[], shown: RunPhase, live: boolean): RunPhase {
  const busy = lanes.filter((phase) => phase !== 'following');
  let slowest = minBy(lanes, (phase) => ORDER.indexOf(phase)) ?? shown;
  if (slowest === 'preparing' && busy.some((phase) => ORDER.indexOf(phase) >= ORDER.indexOf('loading')))
    slowest = 'loading';
  const beginsAgain = live && (shown === 'following' || busy.every((phase) => phase === 'preparing'));
  return beginsAgain || ORDER.indexOf(slowest) > ORDER.indexOf(shown) ? slowest : shown;
}

/** Gives the function by which a lane enters a phase, or leaves the last one. */
export function createPhases(db: Db, run: Run): (lane: Lane, phase: RunPhase | undefined) => Promise<void> {
  const phases = new Map<Lane, RunPhase | undefined>();
  const inOrder = pLimit(1);
  let shown = run.phase;
  return async (lane, phase) => {
    if (phases.get(lane) === phase) return;
    phases.set(lane, phase);
    if (phase) await updateTargets(db, lane, { phase });
    const overall = overallPhase(compact([...phases.values()]), shown, run.mode === 'live');
    if (overall === shown) return;
    shown = overall;
    await inOrder(() => enterPhase(db, held(run), overall));
  };
}
