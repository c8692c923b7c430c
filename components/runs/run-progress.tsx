import { sumBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Progress } from '@/components/ui/progress';
import { Stats, type Stat } from '@/components/ui/stats';
import type { RunDetail } from '@/lib/model/api/runs';
import { countOf, formatBytes, formatCount, formatDuration } from '@/lib/model/format';
import { liveStats } from './live-stats';
import { PhaseTimeline } from './phase-timeline';
import { compares, Elapsed, shareRead } from './run-figures';

export function RunProgress({ run }: { run: RunDetail }): ReactNode {
  const { counts, documentsPerSecond: rate } = run;
  const share = shareRead(run);
  const left = (counts.expected ?? 0) - counts.read;
  return (
    <>
      <Card>
        <PhaseTimeline run={run} />
        {share !== undefined && (
          <div className="mt-4 space-y-2 border-t pt-4">
            <p className="flex flex-wrap justify-between gap-x-4 tabular-nums">
              <span>
                <span className="font-medium">{formatCount(counts.read)}</span>
                <span className="text-muted"> of about {countOf(counts.expected ?? 0, 'document')}</span>
              </span>
              {rate !== null && rate > 0 && (
                <span className="text-muted">
                  {formatCount(rate)} a second
                  {left > 0 && ` · about ${formatDuration(Math.ceil(left / rate) * 1000)} left`}
                </span>
              )}
            </p>
            <Progress share={share} label="Documents read" />
          </div>
        )}
      </Card>
      <Stats stats={[...(compares(run) ? driftStats(run) : writeStats(run)), ...(run.live ? [] : [timeStat(run)])]} />
      {run.live && <Stats stats={liveStats(run.live)} />}
    </>
  );
}

function unlessZero(label: string, count: number, hint: string): Stat[] {
  return count > 0 ? [{ label, value: formatCount(count), hint }] : [];
}

function writeStats({ counts: { read, written, skipped, rejected, deleted, mended }, targets }: RunDetail): Stat[] {
  const confirmed = targets.every((target) => target.confirmed);
  const bytes = sumBy(targets, (target) => target.bytes);
  return [
    { label: 'Read', value: formatCount(read), hint: `${formatBytes(bytes)} of JSON` },
    {
      label: confirmed ? 'Written' : 'Accepted',
      value: formatCount(written),
      hint: confirmed ? 'Confirmed by the engine' : 'Not confirmed',
    },
    ...unlessZero('Skipped', skipped, 'Already in the engine'),
    { label: 'Rejected', value: formatCount(rejected), tone: rejected > 0 && 'warning' },
    { label: 'Deleted', value: formatCount(deleted) },
    ...unlessZero('Mended', mended, 'Of those written or deleted'),
  ];
}

function driftStats({ mode, counts: { read, written, deleted, missing, stale, extra, settings } }: RunDetail): Stat[] {
  const finding = (label: string, count: number, hint: string): Stat => ({
    label,
    value: formatCount(count),
    hint,
    tone: count > 0 && 'warning',
  });
  return [
    { label: 'Compared', value: formatCount(read) },
    finding('Missing', missing, 'Not in the index'),
    finding('Stale', stale, 'With other values'),
    finding('Extra', extra, 'Not in the source'),
    ...(settings > 0 ? [finding('Settings', settings, 'Changed in the engine')] : []),
    ...(mode === 'repair'
      ? [{ label: 'Mended', value: formatCount(written + deleted), hint: 'Written or deleted' }]
      : []),
  ];
}

function timeStat({ startedAt, finishedAt, idleMs, counts }: RunDetail): Stat {
  const seconds = startedAt && finishedAt ? (Date.parse(finishedAt) - Date.parse(startedAt) - idleMs) / 1000 : 0;
  const hint = seconds > 0 && counts.read > 0 && `${countOf(Math.round(counts.read / seconds), 'document')} a second`;
  return {
    label: finishedAt ? 'Took' : 'Elapsed',
    value: <Elapsed from={startedAt} to={finishedAt} idleMs={idleMs} />,
    hint,
  };
}
