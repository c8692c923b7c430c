'use client';
import type { ReactNode } from 'react';
import { Area, Bar, CartesianGrid, ComposedChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { SamplePoint } from '@/lib/model/api/monitoring';

const TICK = { fill: 'var(--color-muted)', fontSize: 11 };
const DAY_MS = 86_400_000;

export interface Measure {
  key: Exclude<keyof SamplePoint, 'at'>;
  title: string;
  /** A count for each step, and not a level. */
  counted?: boolean;
  format(value: number): string;
  /** For the axis, where there is less room. */
  formatTick?(value: number): string;
  /** The top of the axis for a peak, in a unit whose round numbers are not those of ten. */
  top?(peak: number): number;
}

/** Counts are bars, and levels are a line. A step with no sample is a gap, never a zero. */
export function TimeChart({ points, measure }: { points: SamplePoint[]; measure: Measure }): ReactNode {
  const { key, title, counted, format, formatTick = format, top } = measure;
  const spansDays = Date.parse(points.at(-1)?.at ?? '') - Date.parse(points[0]?.at ?? '') > DAY_MS;
  const clock = new Intl.DateTimeFormat('en', {
    weekday: spansDays ? 'short' : undefined,
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
  const timeOf = (at: unknown): string => clock.format(new Date(String(at)));
  const highest = top?.(Math.max(...points.map((point) => point[key] ?? 0)));
  const ticks = highest === undefined ? undefined : [0, highest / 2, highest];
  const series = { dataKey: key, name: title, isAnimationActive: false, fill: 'var(--color-primary)' };
  return (
    <ComposedChart responsive data={points} aria-label={title} className="h-40 w-full" margin={{ top: 8, right: 4 }}>
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        dataKey="at"
        tickFormatter={timeOf}
        tick={TICK}
        tickLine={false}
        axisLine={false}
        minTickGap={56}
        height={22}
      />
      <YAxis
        ticks={ticks}
        domain={ticks && [0, ticks[2]!]}
        tickFormatter={formatTick}
        tick={TICK}
        tickLine={false}
        axisLine={false}
        tickCount={3}
        width={56}
        allowDecimals={false}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--color-line-strong)' }}
        content={({ payload: [item], label }) =>
          typeof item?.value === 'number' && (
            <p className="floating px-2 py-1 text-xs tabular-nums">
              <span className="mr-2 text-muted">{timeOf(label)}</span>
              {format(item.value)}
            </p>
          )
        }
      />
      {counted ? (
        <Bar {...series} radius={[2, 2, 0, 0]} minPointSize={(value) => (value ? 2 : 0)} />
      ) : (
        <Area
          {...series}
          type="linear"
          stroke="var(--color-accent)"
          strokeWidth={1.5}
          fillOpacity={0.12}
          dot={{ r: 0.75 }}
        />
      )}
    </ComposedChart>
  );
}
