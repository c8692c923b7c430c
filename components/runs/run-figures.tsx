'use client';
import type { ReactNode } from 'react';
import { Progress } from '@/components/ui/progress';
import { useNow } from '@/components/ui/use-now';
import type { RunView } from '@/lib/model/api/runs';
import { countOf, formatCount, formatDuration } from '@/lib/model/format';

interface ElapsedProps {
  from: string | null;
  to?: string | null;
  idleMs?: number;
  /** Time from before `from` that counts too. */
  earlierMs?: number;
}

/** Counts up until `to` is known. */
export function Elapsed({ from, to, idleMs = 0, earlierMs = 0 }: ElapsedProps): ReactNode {
  const now = useNow();
  if (!from) return '–';
  const ms = (to ? Date.parse(to) : now) - Date.parse(from) - idleMs + earlierMs;
  return to || ms >= 10_000 ? formatDuration(ms) : `${Math.max(0, Math.floor(ms / 1000))} s`;
}

export function compares({ mode, options }: Pick<RunView, 'mode' | 'options'>): boolean {
  return mode === 'verify' || (mode === 'repair' && !options.rejectedOnly);
}

/** All that a verify or a repair found, in documents and in settings. */
export function findingsOf({ missing, stale, extra, settings }: RunView['counts']): number {
  return missing + stale + extra + settings;
}

/** How much of its reading a working run has done, where that can be told. */
export function shareRead({ mode, status, phase, counts: { expected, read } }: RunView): number | undefined {
  // The counts of live sync cover its whole life, so they say nothing of a pass.
  const reading = status === 'running' && (phase === 'loading' || (phase === 'comparing' && mode !== 'live'));
  return reading && expected ? Math.min(1, read / expected) : undefined;
}

/** What a run did, in a few words. */
export function RunResult({ run }: { run: RunView }): ReactNode {
  const { read, written, rejected, deleted, missing, stale, extra, settings, skipped, mended } = run.counts;
  const share = shareRead(run);
  if (run.error) {
    return (
      <span title={run.error.message} className="line-clamp-1 wrap-anywhere text-danger">
        {run.error.message}
      </span>
    );
  }
  if (share !== undefined) {
    return (
      <span className="flex items-center gap-2 tabular-nums">
        <Progress share={share} label={`Progress of run ${run.id}`} className="w-24" />
        {formatCount(read)}
      </span>
    );
  }
  if (!run.startedAt) return null;
  const parts = compares(run)
    ? [
        `${formatCount(read)} compared`,
        countOf(missing + stale + extra, 'difference'),
        settings > 0 && countOf(settings, 'changed setting'),
      ]
    : [
        `${formatCount(written)} written`,
        skipped > 0 && `${formatCount(skipped)} skipped`,
        deleted > 0 && `${formatCount(deleted)} deleted`,
        mended > 0 && `${formatCount(mended)} mended`,
      ];
  return (
    <span className="tabular-nums">
      {parts.filter(Boolean).join(' · ')}
      {rejected > 0 && <span className="text-warning"> · {formatCount(rejected)} rejected</span>}
    </span>
  );
}
