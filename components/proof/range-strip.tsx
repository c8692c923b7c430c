import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { PatrolProgress } from '@/lib/model/runs/patrol';

/** More would be too thin to see on a phone, so past this a cell stands for several ranges. */
const MOST_CELLS = 60;

export function RangeStrip({
  progress: { done, ranges },
  label,
}: {
  progress: PatrolProgress;
  label: string;
}): ReactNode {
  const cells = Math.min(ranges, MOST_CELLS);
  const filled = Math.floor((done / ranges) * cells);
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={done} aria-valuemax={ranges} className="flex h-2 gap-0.5">
      {range(cells).map((cell) => (
        <div
          key={cell}
          className={cn(
            'flex-1 rounded-xs',
            cell < filled ? 'bg-primary' : cell === filled ? 'bg-primary/40' : 'bg-hover',
          )}
        />
      ))}
    </div>
  );
}
