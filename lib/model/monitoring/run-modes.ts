import type { RunMode, RunOptions } from '../runs/run';

export const MODES: Record<RunMode, { label: string; explanation: string }> = {
  full: { label: 'Full load', explanation: 'Builds every document again.' },
  incremental: { label: 'Incremental', explanation: 'Writes only the documents that have changed.' },
  live: { label: 'Live sync', explanation: 'Loads, then follows every change as it is committed.' },
  verify: { label: 'Verify', explanation: 'Compares the index with the source, and changes nothing.' },
  repair: { label: 'Repair', explanation: 'Compares, then rewrites only the documents that differ.' },
  release: { label: 'Release', explanation: 'Applies the newest version, and rebuilds only what it must.' },
};

export function runTitle({ mode, options }: { mode: RunMode; options: RunOptions }): string {
  if (options.requested) return options.requested === 'promote' ? 'Promotion' : 'Rollback';
  return options.rejectedOnly ? 'Retry' : MODES[mode].label;
}

export const COMPARING: RunMode[] = ['verify', 'repair'];
