import type { RunMode, RunOptions } from '../runs/run';

export const MODES: Record<RunMode, { label: string; explanation: string }> = {
  full: { label: 'Full load', explanation: 'Builds every document again.' },
  incremental: { label: 'Incremental', explanation: 'Writes the rows whose cursor has advanced.' },
  live: { label: 'Live sync', explanation: 'Loads, then follows every change as it is committed.' },
  verify: { label: 'Verify', explanation: 'Compares the index with the source, and changes nothing.' },
  repair: { label: 'Repair', explanation: 'Compares, then rewrites only the documents that differ.' },
};

export const INCREMENTAL_BLIND_SPOTS =
  'An incremental run cannot see hard deletes, the old parent of a child that moved, or a commit later than the look-back. A scheduled repair covers those.';

export function runTitle({ mode, options }: { mode: RunMode; options: RunOptions }): string {
  return options.rejectedOnly ? 'Retry' : MODES[mode].label;
}
