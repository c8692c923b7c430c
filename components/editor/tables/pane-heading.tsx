import type { ReactNode } from 'react';

export function PaneHeading({
  title,
  count,
  children,
}: {
  title: string;
  count?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="sticky top-0 z-10 flex h-8 items-center gap-1.5 bg-surface px-3 text-xs text-muted">
      <h3 className="font-medium text-fg">{title}</h3>
      <span className="mr-auto tabular-nums">{count}</span>
      {children}
    </div>
  );
}
