import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/logo';

export default function AccessLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col items-center justify-center gap-6 px-4 pt-8 pb-24">
      <Logo />
      <div className="w-full rounded-xl border bg-surface p-6 shadow-card">{children}</div>
    </main>
  );
}
