'use client';
import { keepPreviousData } from '@tanstack/react-query';
import { sum } from 'es-toolkit';
import dynamic from 'next/dynamic';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Card } from '@/components/ui/card';
import { QueryState } from '@/components/ui/query-state';
import { Select } from '@/components/ui/select';
import { Skeleton } from '@/components/ui/skeleton';
import { listSamples, type SamplePoint } from '@/lib/model/api/monitoring';
import { countOf, formatBytes, formatCount, formatDuration } from '@/lib/model/format';
import { SAMPLE_WINDOWS, WINDOWS } from '@/lib/model/monitoring/sample-window';
import type { Measure } from './time-chart';

// The chart library is most of this page's weight, and no answer should wait for it.
const TimeChart = dynamic(async () => (await import('./time-chart')).TimeChart, {
  loading: () => <div className="h-40" />,
});

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** In seconds. Half of each is round too. */
const LAG_TOPS = [1, 2, 10, 30, 60, 120, 600, 1200, 3600, 7200, 21_600, 86_400];

function documentCount(key: Measure['key'], title: string): Measure {
  return { key, title, counted: true, format: (value) => countOf(value, 'document'), formatTick: compact.format };
}

const THROUGHPUT = documentCount('documents', 'Throughput');
/** Drawn only for a period that has some. */
const LEDGER_MEASURES = [documentCount('skipped', 'Skipped as unchanged'), documentCount('mended', 'Mended')];

const LIVE_MEASURES: Measure[] = [
  {
    key: 'lagMs',
    title: 'Lag',
    format: formatDuration,
    formatTick: (ms) => formatDuration(ms).split(' ', 2).join(' '),
    top: (ms) => 1000 * (LAG_TOPS.find((top) => top * 1000 >= ms) ?? 172_800 * Math.ceil(ms / 172_800_000)),
  },
  { key: 'backlog', title: 'Backlog', format: formatCount, formatTick: compact.format },
  {
    key: 'retainedWalBytes',
    title: 'Retained WAL',
    format: formatBytes,
    top: (bytes) => 2 ** Math.max(20, Math.ceil(Math.log2(bytes))),
  },
];

/** Without a pipeline, the throughput of all. With one, the measures of live sync and the ledger too, where it has any. */
export function ActivityCard({ pipelineId }: { pipelineId?: string }): ReactNode {
  const [window, setWindow] = useQueryState('window', parseAsStringLiteral(SAMPLE_WINDOWS).withDefault('1h'));
  const refetchInterval = Math.max(3000, WINDOWS[window].stepSeconds * 50);
  const query = useApiQuery(
    listSamples,
    { query: { pipelineId, window } },
    { refetchInterval, placeholderData: keepPreviousData },
  );
  const windows = SAMPLE_WINDOWS.map((value) => ({ value, label: WINDOWS[value].label }));
  const picker = (
    <Select
      aria-label="Period"
      className="h-7 w-36 text-xs"
      value={window}
      onChange={(next) => void setWindow(next)}
      options={windows}
    />
  );
  return (
    <Card title="Activity" actions={picker} flush>
      <QueryState query={query} loading={<Skeleton rows={6} />}>
        {({ items, stepSeconds }) => {
          const live = pipelineId !== undefined && items.some((point) => point.lagMs !== null);
          const ledger = LEDGER_MEASURES.filter(({ key }) => pipelineId && items.some((point) => point[key]));
          return (
            <div className="grid gap-px bg-line sm:grid-cols-2">
              {[THROUGHPUT, ...(live ? LIVE_MEASURES : []), ...ledger].map((measure) => (
                <Figure key={measure.key} measure={measure} points={items} stepSeconds={stepSeconds} />
              ))}
            </div>
          );
        }}
      </QueryState>
    </Card>
  );
}

function Figure({
  measure,
  points,
  stepSeconds,
}: {
  measure: Measure;
  points: SamplePoint[];
  stepSeconds: number;
}): ReactNode {
  const values = points.map((point) => point[measure.key] ?? 0);
  const total = sum(values);
  const { counted } = measure;
  return (
    <figure className="min-w-0 bg-surface p-4 pb-3 sm:last:odd:col-span-2">
      <figcaption className="mb-1 flex flex-wrap justify-between gap-x-3 text-xs">
        <span className="font-medium">
          {measure.title}
          {counted && <span className="font-normal text-muted"> per {formatDuration(stepSeconds * 1000)}</span>}
        </span>
        <span className="text-muted tabular-nums">
          {counted ? measure.format(total) : `peak ${measure.format(Math.max(...values))}`}
        </span>
      </figcaption>
      {counted && total === 0 ? (
        <p className="grid h-40 place-items-center text-muted">Nothing was written in this period.</p>
      ) : (
        <TimeChart points={points} measure={measure} />
      )}
    </figure>
  );
}
