import type { ReactNode } from 'react';

export function Logo({ nameClassName }: { nameClassName?: string }): ReactNode {
  return (
    <span className="flex items-center gap-2 text-[0.9375rem] font-semibold tracking-tight">
      <img src="/icon.svg" alt="" className="size-6" />
      <span className={nameClassName}>Indexloom</span>
    </span>
  );
}
