'use client';
import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApplyVersion, useRebuild, useResumeRun, useStartRun } from '@/components/runs/use-start-run';
import { useCan } from '@/components/shell/use-actor';
import { Button, LinkButton } from '@/components/ui/button';
import { CopyBox } from '@/components/ui/copy-box';
import { ToneIcon } from '@/components/ui/notice';
import { isProblem, type Check, type Fix } from '@/lib/model/monitoring/health';
import { RelativeTime } from '../ui/relative-time';

const NAMES: Record<Check['name'], string> = {
  index: 'Indexes',
  runs: 'Runs',
  worker: 'Worker',
  mapping: 'Mapping',
  release: 'Release',
  search: 'Search',
  delivery: 'Delivery',
  lag: 'Lag',
  wal: 'Retained WAL',
  rejections: 'Rejections',
  drift: 'Drift',
  settings: 'Settings',
  patrol: 'Passes',
  schedules: 'Schedules',
  source: 'Advice',
};

const TONES = { ok: 'success', warning: 'warning', failing: 'danger' } as const;

interface CheckRowProps {
  pipelineId: string;
  check: Check;
  /** In place of the check's name, where checks of several pipelines stand together. */
  label?: ReactNode;
}

export function CheckRow({ pipelineId, check, label = NAMES[check.name] }: CheckRowProps): ReactNode {
  const { status, message, remedy, sql, fix, at } = check;
  return (
    <li className="flex gap-2.5 px-4 py-2.5">
      {status === 'unknown' ? (
        <CircleDashed className="mt-0.5 size-4 shrink-0 text-muted" />
      ) : (
        <ToneIcon tone={TONES[status]} />
      )}
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-3 gap-y-1.5">
        <div className="min-w-0 flex-1 basis-56 space-y-1 wrap-anywhere">
          <p>
            <span className="mr-2 font-medium">{label}</span>
            <span className="sr-only">{status}: </span>
            <span className={isProblem(check) ? undefined : 'text-muted'}>{message}</span>
            {at && !isProblem(check) && (
              <span className="ml-2 text-xs whitespace-nowrap text-muted">
                <RelativeTime time={at} />
              </span>
            )}
          </p>
          {remedy && <p className="text-xs text-muted">{remedy}</p>}
          {sql && <CopyBox label="SQL" text={sql} />}
        </div>
        {fix && <FixButton pipelineId={pipelineId} fix={fix} />}
      </div>
    </li>
  );
}

function FixButton({ pipelineId, fix }: { pipelineId: string; fix: Fix }): ReactNode {
  const canEdit = useCan('editor');
  const [start, rebuild, resume, apply] = [useStartRun(), useRebuild(), useResumeRun(), useApplyVersion()];
  const busy = [start, rebuild, resume, apply].some((action) => action.isPending);

  const link = (label: string, href: string): ReactNode => (
    <LinkButton size="sm" className="-my-1" href={href}>
      {label}
    </LinkButton>
  );
  const button = (label: string, onClick: () => void): ReactNode =>
    canEdit && (
      <Button size="sm" className="-my-1" loading={busy} onClick={onClick}>
        {label}
      </Button>
    );

  switch (fix.action) {
    case 'open':
      return link('Open the run', `/runs/${fix.runId}`);
    case 'rejections':
      return link('Open the inbox', `/pipelines/${pipelineId}?tab=rejections`);
    case 'release':
      return canEdit && link('Review it', `/pipelines/${pipelineId}/release`);
    case 'tests':
      return canEdit && link('Open the tests', `/pipelines/${pipelineId}?tab=search`);
    case 'run':
      return button(
        { verify: 'Verify now', repair: 'Repair now', release: 'Release it' }[fix.mode as string] ?? 'Load now',
        () => start.mutate({ pipelineId, mode: fix.mode }),
      );
    case 'rebuild':
      return button('Rebuild', () => rebuild.mutate({ pipelineId, index: fix.index }));
    case 'resume':
      return button('Resume', () => resume.mutate({ id: fix.runId }));
    case 'apply':
      return button('Apply it', () => apply.mutate({ id: fix.runId }));
  }
}
