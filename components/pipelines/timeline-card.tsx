'use client';
import { CirclePause, GitCommitVertical, PackageCheck, Trash2, Undo2, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiPages, type ItemOf } from '@/components/api/hooks';
import { RunResult } from '@/components/runs/run-figures';
import { lookOf } from '@/components/runs/run-status';
import { RunLink } from '@/components/runs/runs-table';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { QueryList } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import { listTimeline } from '@/lib/model/api/monitoring';
import type { RunView } from '@/lib/model/api/runs';
import type { ReleaseAction } from '@/lib/model/runs/release';

export function TimelineCard({ pipelineId }: { pipelineId: string }): ReactNode {
  const query = useApiPages(
    listTimeline,
    { params: { id: pipelineId }, query: { limit: 10 } },
    { refetchInterval: 3000 },
  );
  return (
    <Card title="Timeline" flush>
      <QueryList query={query} as="ol" className="px-4 pt-3" moreLabel="Show earlier">
        {(entry) =>
          entry.kind === 'run' ? (
            <RunEntry key={`run ${entry.run.id}`} run={entry.run} />
          ) : entry.kind === 'release' ? (
            <ReleaseEntry key={`${entry.at} ${entry.message}`} {...entry} />
          ) : (
            <Entry
              key={entry.version}
              icon={<GitCommitVertical className="text-muted" />}
              title={<span className="font-medium">Version {entry.version} saved</span>}
              detail={entry.note}
              by={entry.author}
              at={entry.at}
            />
          )
        }
      </QueryList>
    </Card>
  );
}

const STEPS: Record<ReleaseAction, [title: string, icon: LucideIcon, tone: Tone]> = {
  hold: ['Release held', CirclePause, 'warning'],
  promote: ['Promoted', PackageCheck, 'success'],
  tune: ['Settings released', PackageCheck, 'success'],
  undo: ['Settings taken back', Undo2, 'warning'],
  discard: ['Discarded', Trash2, 'neutral'],
  rollback: ['Rolled back', Undo2, 'accent'],
};

function ReleaseEntry({ action, message, by, at }: ItemOf<typeof listTimeline> & { kind: 'release' }): ReactNode {
  const [title, Icon, tone] = STEPS[action];
  return (
    <Entry
      icon={<Icon className={TONE_TEXT[tone]} />}
      title={<span className="font-medium">{title}</span>}
      detail={message}
      by={by}
      at={at}
    />
  );
}

function RunEntry({ run }: { run: RunView }): ReactNode {
  const { icon: Icon, tone, label } = lookOf(run);
  const title = (
    <>
      <RunLink run={run} /> <span className={cn('ml-1 text-xs', TONE_TEXT[tone])}>{label}</span>
    </>
  );
  return (
    <Entry
      icon={<Icon className={TONE_TEXT[tone]} />}
      title={title}
      detail={<RunResult run={run} />}
      by={run.startedBy}
      at={run.createdAt}
    />
  );
}

function Entry({
  icon,
  title,
  detail,
  by,
  at,
}: Record<'icon' | 'title' | 'detail', ReactNode> & { by: string; at: string }): ReactNode {
  return (
    <li className="group flex gap-3">
      <div className="flex flex-col items-center gap-1 py-0.5 [&_svg]:size-4 [&_svg]:shrink-0">
        {icon}
        <div className="w-px flex-1 bg-line group-last:hidden" />
      </div>
      <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3 pb-3.5">
        <p className="mr-auto">{title}</p>
        <p className="text-xs wrap-anywhere text-muted">
          {by} · <RelativeTime time={at} />
        </p>
        <div className="w-full text-xs wrap-anywhere text-muted">{detail}</div>
      </div>
    </li>
  );
}
