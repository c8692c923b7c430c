import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import { cn } from './cn';

export function Skeleton({ rows = 3, className }: { rows?: number; className?: string }): ReactNode {
  return (
    <div role="status" aria-label="Loading" aria-busy className={cn('animate-pulse space-y-3 p-4', className)}>
      {range(rows).map((row) => (
        <div key={row} className="h-5 rounded bg-hover last:w-2/3" />
      ))}
    </div>
  );
}
