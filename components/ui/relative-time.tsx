'use client';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { useNow } from './use-now';

const UNITS = [
  ['year', 365 * 86_400],
  ['month', 30 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

const narrow = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const spelledOut = new Intl.RelativeTimeFormat('en');
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

function inWords(seconds: number, relative: Intl.RelativeTimeFormat): string {
  const unit = UNITS.find(([, size]) => Math.abs(seconds) >= size);
  return unit && Math.abs(seconds) >= 5 ? relative.format(Math.trunc(seconds / unit[1]), unit[0]) : 'just now';
}

interface RelativeTimeProps {
  time: string | Date;
  /** For a sentence: "12 minutes ago" in place of "12m ago". */
  long?: boolean;
  className?: string;
}

export function RelativeTime({ time, long, className }: RelativeTimeProps): ReactNode {
  const date = new Date(time);
  return (
    <time
      suppressHydrationWarning
      dateTime={date.toISOString()}
      title={exact.format(date)}
      className={cn('whitespace-nowrap tabular-nums', className)}
    >
      {inWords((date.getTime() - useNow()) / 1000, long ? spelledOut : narrow)}
    </time>
  );
}
