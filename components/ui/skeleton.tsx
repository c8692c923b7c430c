import { range } from 'es-toolkit';
import type { ReactNode } from 'react';

export function Skeleton({ rows = 3 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" aria-busy className="animate-pulse space-y-3 p-4">
      {range(rows).map((row) => (
        <div key={row} className="h-5 rounded bg-hover last:w-2/3" />
      ))}
    </div>
  );
}
