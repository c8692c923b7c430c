import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { RunDetail } from '@/lib/model/api/runs';
import { formatDuration } from '@/lib/model/format';
import { RUN_PHASES, type RunMode, type RunPhase } from '@/lib/model/runs/run';
import { Elapsed } from './run-figures';

export const PHASE_LABELS: Record<RunPhase, string> = {
  queued: 'Queued',
  preparing: 'Preparing',
  loading: 'Loading',
  waiting: 'Waiting for the engine',
  swapping: 'Swapping',
  following: 'Following changes',
  comparing: 'Comparing',
  repairing: 'Repairing',
};

const STILL_TO_COME: Record<RunMode, RunPhase[]> = {
  full: ['preparing', 'loading', 'waiting', 'swapping'],
  release: ['preparing'],
  incremental: ['preparing', 'loading'],
  live: ['preparing', 'loading', 'waiting', 'swapping', 'following'],
  verify: ['comparing'],
  repair: ['repairing'],
};

/** Live sync makes a pass that it owes on the way to following, and then goes back to that. */
const ORDER: RunPhase[] = [...RUN_PHASES.filter((phase) => phase !== 'following'), 'following'];

/** The phases since the run was last queued, with the time spent in each. */
export function PhaseTimeline({ run }: { run: RunDetail }): ReactNode {
  const cutShort = run.status === 'failed' || run.status === 'cancelled';
  const complete = run.finishedAt !== null && !cutShort;
  const reached = ORDER.indexOf(run.phase);
  const shown = ORDER.filter(
    (phase, position) =>
      phase === run.phase ||
      phase in run.phaseMs ||
      (!complete && position > reached && STILL_TO_COME[run.mode].includes(phase)),
  );

  return (
    <ol aria-label="Phases" className="grid grid-cols-2 gap-x-1.5 gap-y-3 sm:flex">
      {shown.map((phase) => {
        const spentMs = run.phaseMs[phase];
        const current = phase === run.phase && !complete;
        const done = !current && spentMs !== undefined;
        return (
          <li key={phase} aria-current={current ? 'step' : undefined} className="min-w-0 flex-1">
            <div
              className={cn(
                'mb-2 h-1 rounded-full bg-hover',
                done && (complete && run.status === 'succeeded' ? 'bg-success/70' : 'bg-primary/45'),
                current && (run.status === 'failed' ? 'bg-danger' : cutShort ? 'bg-muted' : 'bg-primary'),
              )}
            />
            <p className={cn('truncate text-xs font-medium', !current && !done && 'text-muted')}>
              {PHASE_LABELS[phase]}
            </p>
            <p className="h-4 text-xs text-muted tabular-nums">
              {current && !run.finishedAt ? (
                <Elapsed from={run.phases.at(-1)?.at ?? null} earlierMs={spentMs} />
              ) : (
                spentMs !== undefined && formatDuration(spentMs)
              )}
            </p>
          </li>
        );
      })}
    </ol>
  );
}
