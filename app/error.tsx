'use client';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export default function ErrorPage({ error, retry }: { error: Error & { digest?: string }; retry(): void }): ReactNode {
  return (
    <div role="alert" className="grid h-dvh place-items-center">
      <EmptyState
        icon={<CircleAlert />}
        title="This page could not be shown"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {error.digest
          ? `Check that Indexloom can reach its database. The web process's log has the cause, under ${error.digest}.`
          : error.message}
      </EmptyState>
    </div>
  );
}
