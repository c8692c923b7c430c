'use client';
import { useQueryClient } from '@tanstack/react-query';
import { sortBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { apiKey, useApiMutation, useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { CopyBox } from '@/components/ui/copy-box';
import { Dialog } from '@/components/ui/dialog';
import { ErrorNotice } from '@/components/ui/error-notice';
import { ToneIcon } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { fixPreflight, getPreflight } from '@/lib/model/api/inspection';
import { countOf } from '@/lib/model/format';
import type { PreflightCheck } from '@/lib/model/runs/preflight';
import { useStartRun } from './use-start-run';

const TONES = { ok: 'success', warning: 'warning', failed: 'danger' } as const;
const WORST_FIRST = ['failed', 'warning', 'ok'];

const WORDS = {
  live: {
    title: 'Start live sync',
    description:
      'It loads each index, or brings one that is already built up to date, then follows the changes through a replication slot in the source.',
  },
  incremental: {
    title: 'Start an incremental run',
    description:
      'It writes only the documents that have changed. A cursor makes that quicker, and is not needed. The first run is a full load.',
  },
};

interface PreflightDialogProps {
  pipelineId: string;
  mode: keyof typeof WORDS;
  /** Nothing is started if a newer version has been saved. */
  version?: number;
  onClose(): void;
}

export function PreflightDialog({ pipelineId, mode, version, onClose }: PreflightDialogProps): ReactNode {
  const client = useQueryClient();
  const request = { params: { id: pipelineId }, query: { mode } };
  const query = useApiQuery(getPreflight, request, { gcTime: 0 });
  const fix = useApiMutation(fixPreflight, {
    refresh: false,
    onSuccess: (checklist) => client.setQueryData(apiKey(getPreflight, request), checklist),
  });
  const start = useStartRun();
  const checks = query.data?.items;
  const fixable = checks?.filter((check) => check.fixable && check.status !== 'ok').length ?? 0;
  const ready = checks?.every((check) => check.status !== 'failed');

  const footer = (
    <>
      <Button variant="ghost" className="mr-auto" loading={query.isFetching} onClick={() => void query.refetch()}>
        Check again
      </Button>
      {fixable > 0 && (
        <Button loading={fix.isPending} onClick={() => fix.mutate({ params: request.params })}>
          Fix {countOf(fixable, 'problem')}
        </Button>
      )}
      <Button
        variant="primary"
        disabled={!ready || fix.isPending}
        loading={start.isPending}
        onClick={() => start.mutate({ pipelineId, mode, version }, { onSuccess: onClose })}
      >
        {WORDS[mode].title}
      </Button>
    </>
  );
  return (
    <Dialog {...WORDS[mode]} size="lg" onClose={onClose} footer={footer}>
      {fix.error && <ErrorNotice error={fix.error} />}
      <QueryState query={query}>
        {({ items }) => (
          <ul aria-label="Preflight checks" className="divide-y rounded-lg border empty:hidden">
            {sortBy(items, [({ status }) => WORST_FIRST.indexOf(status)]).map((check, position) => (
              <CheckItem key={position} check={check} />
            ))}
          </ul>
        )}
      </QueryState>
    </Dialog>
  );
}

function CheckItem({ check: { name, status, message, remedy, sql, fixable } }: { check: PreflightCheck }): ReactNode {
  return (
    <li className="flex gap-2.5 px-3 py-2.5">
      <ToneIcon tone={TONES[status]} />
      <div className="min-w-0 flex-1 space-y-1.5 wrap-anywhere">
        <p>
          <span className="mr-2 font-medium">{name}</span>
          <span className="sr-only">{status}: </span>
          <span className={status === 'ok' ? 'text-muted' : undefined}>{message}</span>
        </p>
        {remedy && <p className="text-muted">{remedy}</p>}
        {sql && <CopyBox label="SQL" text={sql} />}
        {sql && fixable && <p className="text-xs text-accent">“Fix”, below, runs this in the source for you.</p>}
      </div>
    </li>
  );
}
