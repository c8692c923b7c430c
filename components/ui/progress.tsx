import type { ReactNode } from 'react';
import { cn } from './cn';

/** `share` runs from 0 to 1. */
export function Progress({ share, label, className }: { share: number; label: string; className?: string }): ReactNode {
  const percent = Math.min(100, Math.floor(share * 100));
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className={cn('h-1.5 overflow-hidden rounded-full bg-hover', className)}
    >
      <div
        className="h-full rounded-full bg-primary transition-[width] duration-700"
        style={{ width: `${percent}%` }}
      />
    </div>
  );
}
