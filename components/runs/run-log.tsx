'use client';
import type { ReactNode } from 'react';
import { useApiPages } from '@/components/api/hooks';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryList } from '@/components/ui/query-state';
import { listRunEvents, type RunView } from '@/lib/model/api/runs';

const LEVELS = { info: '', warning: 'bg-warning-soft text-warning', error: 'bg-danger-soft text-danger' };
const clock = new Intl.DateTimeFormat('en', { timeStyle: 'medium', hourCycle: 'h23' });
const calendar = new Intl.DateTimeFormat('en', { month: 'short', day: '2-digit' });

export function RunLog({ run }: { run: RunView }): ReactNode {
  const query = useApiPages(listRunEvents, { params: { id: run.id } }, { refetchInterval: !run.finishedAt && 2000 });
  const days = new Set(query.data?.map(({ at }) => new Date(at).toDateString()));
  const dated = days.add(new Date(run.createdAt).toDateString()).size > 1;
  return (
    <Card title="Log" description="Newest first" flush>
      <QueryList
        query={query}
        empty={<EmptyState title="The log of this run is no longer kept" />}
        as="ol"
        className="py-2 font-mono text-xs leading-5"
        moreLabel="Show earlier lines"
      >
        {({ id, at, level, message }) => (
          <li key={id} className={cn('flex gap-4 px-4 py-px', LEVELS[level])}>
            <time dateTime={at} title={new Date(at).toString()} className="shrink-0 text-muted">
              {dated && `${calendar.format(new Date(at))} `}
              {clock.format(new Date(at))}
            </time>
            <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">
              {level !== 'info' && `${level}: `}
              {message}
            </span>
          </li>
        )}
      </QueryList>
    </Card>
  );
}
