import { capitalize } from 'es-toolkit';
import type { RunDetail } from '@/lib/model/api/runs';
import { countOf, formatCount, formatDuration } from '@/lib/model/format';
import { COMPARING } from '@/lib/model/monitoring/run-modes';

type Progress = Pick<RunDetail, 'mode' | 'phase' | 'status' | 'counts' | 'documentsPerSecond' | 'live'>;

/** Such as `Loading: 40,000 of 100,000 (40%), 8,000 a second, 7.5 s left`. */
export function progressLine(run: Progress): string {
  const { counts, phase, status, live } = run;
  const parts = phase === 'following' ? [`${formatCount(counts.written)} written`] : loadParts(run);
  if (counts.deleted > 0) parts.push(`${formatCount(counts.deleted)} deleted`);
  if (counts.rejected > 0) parts.push(`${formatCount(counts.rejected)} rejected`);
  if (live?.backlog) parts.push(`${formatCount(live.backlog)} pending, ${formatDuration(live.lagMs ?? 0)} behind`);
  const state = status === 'degraded' || status === 'paused' ? `${phase}, ${status}` : phase;
  return `${capitalize(state)}: ${parts.join(', ')}`;
}

function loadParts({ mode, counts, documentsPerSecond }: Progress): string[] {
  const done = COMPARING.includes(mode) ? counts.read : counts.written + counts.rejected;
  // What is expected may be an estimate, which the count then passes.
  const left = (counts.expected ?? 0) - done;
  const share = left > 0 ? ` of ${formatCount(done + left)} (${Math.floor((100 * done) / (done + left))}%)` : '';
  const parts = [share ? `${formatCount(done)}${share}` : countOf(done, 'document')];
  if (documentsPerSecond) parts.push(`${formatCount(documentsPerSecond)} a second`);
  if (documentsPerSecond && left > 0) parts.push(`${formatDuration((1000 * left) / documentsPerSecond)} left`);
  return parts;
}
