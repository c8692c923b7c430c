import type { ReactNode } from 'react';
import { cn } from './cn';
import { TONE_TEXT, type Tone } from './tone';

export interface Stat {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
  tone?: Tone | false;
}

/** A row of headline figures. */
export function Stats({ stats }: { stats: Stat[] }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line shadow-card">
      {stats.map(({ label, value, hint, tone }) => (
        <div key={label} data-stat={label} className="min-w-0 flex-1 basis-30 bg-surface px-4 py-3">
          <dt className="text-xs text-muted">{label}</dt>
          <dd className={cn('truncate text-xl/8 font-semibold tracking-tight tabular-nums', tone && TONE_TEXT[tone])}>
            {value}
          </dd>
          {hint && <dd className="text-xs text-muted">{hint}</dd>}
        </div>
      ))}
    </dl>
  );
}
