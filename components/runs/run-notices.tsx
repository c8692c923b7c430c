'use client';
import { uniqBy } from 'es-toolkit';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { useCan } from '@/components/shell/use-actor';
import { Button, LinkButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { ErrorNotice } from '@/components/ui/error-notice';
import { Notice } from '@/components/ui/notice';
import { QueryError } from '@/components/ui/query-state';
import { getPipelineStatus } from '@/lib/model/api/monitoring';
import type { RunDetail } from '@/lib/model/api/runs';
import type { ErrorReport } from '@/lib/model/errors';
import { START_A_WORKER } from '@/lib/model/monitoring/health-checks';
import { STATUSES } from './run-status';
import { useApplyVersion, useResumeRun, useStartRun } from './use-start-run';

/** Errors that are mended under Connections, or outside Indexloom, and not in the mapping. */
const OF_A_CONNECTION =
  /^(engine_(?!refused)|source_(?!query|schema_changed|timeout|blocked|rewound)|(invalid|incomplete)_connection|unset_variable|secret_unreadable)/;

/** Errors that no page of Indexloom mends. */
const ELSEWHERE = ['source_blocked', 'source_rewound', 'slot_in_use', 'publication_blocks_writes', 'lease_lapsed'];

/** All that stands between this run and a correct index, each with its way out. */
export function RunNotices({ run }: { run: RunDetail }): ReactNode {
  const canEdit = useCan('editor');
  const apply = useApplyVersion();
  const mayBeHeld = run.live !== null || run.status === 'held';
  const status = useApiQuery(
    getPipelineStatus,
    { params: { id: run.pipelineId } },
    { enabled: mayBeHeld, refetchInterval: 3000 },
  );
  const held = mayBeHeld && status.data?.checks.find(({ name }) => name === 'release');
  const review = canEdit && held && held.fix && (
    <LinkButton size="sm" href={`/pipelines/${run.pipelineId}/release`}>
      Review the release
    </LinkButton>
  );
  const reports = [run.error, ...run.targets.map((target) => target.error)].filter((error) => error !== null);
  const applyButton = canEdit && (
    <Button
      size="sm"
      loading={apply.isPending}
      onClick={() => apply.mutate({ id: run.id, version: run.newestVersion })}
    >
      Apply version {run.newestVersion}
    </Button>
  );
  return (
    <>
      {run.unattended && (
        <Notice tone="warning" title="No worker is alive to work on this run.">
          <p>{START_A_WORKER}</p>
        </Notice>
      )}
      {uniqBy(reports, (error) => error.message).map((error) => (
        <ErrorNotice key={error.message} error={error} actions={canEdit && <WayOut run={run} error={error} />} />
      ))}
      {mayBeHeld && <QueryError query={status} />}
      {held && (
        <Notice tone="warning" title={held.message} actions={review}>
          {held.remedy && <p>{held.remedy}</p>}
        </Notice>
      )}
      {run.status === 'paused' && <Notice tone="warning" title={STATUSES.paused.explanation} />}
      {run.live && run.outdated && (
        <Notice
          tone="accent"
          title={`Live sync follows version ${run.version}, and there is a newer one.`}
          actions={applyButton}
        >
          <p>
            Where the documents change, it builds the new index while the old one stays fresh, tests it, then swaps.
          </p>
        </Notice>
      )}
    </>
  );
}

function WayOut({ run, error }: { run: RunDetail; error: ErrorReport }): ReactNode {
  const [apply, resume, start] = [useApplyVersion(), useResumeRun(), useStartRun()];
  const repairs = run.mode === 'repair';
  const allowable = run.resumable || repairs || (run.live !== null && !run.outdated);
  // Live sync may be held at a pass or at a rebuild, and either way documents are removed.
  const swaps = run.mode === 'full' || run.mode === 'release';
  const label = swaps ? 'Swap anyway' : 'Remove them anyway';

  function allow(): void {
    const { id, pipelineId, mode, options, newestVersion: version } = run;
    if (repairs) start.mutate({ pipelineId, mode, index: options.index, allowShrink: true });
    else if (run.live) apply.mutate({ id, version, allowShrink: true });
    else resume.mutate({ id, allowShrink: true });
  }

  return (
    <>
      {error.code === 'shrink' && allowable && (
        <ConfirmDialog
          trigger={<Button size="sm">{label}</Button>}
          title={swaps ? 'Swap in the smaller index?' : 'Remove these documents?'}
          confirmLabel={label}
          danger
          onConfirm={allow}
        >
          <p>{error.message}</p>
          <p>The other documents are deleted from the engine, and searches no longer find them.</p>
        </ConfirmDialog>
      )}
      {!ELSEWHERE.includes(error.code) && (
        <Button size="sm" asChild>
          {OF_A_CONNECTION.test(error.code) ? (
            <Link href="/connections">Open Connections</Link>
          ) : (
            <Link href={`/pipelines/${run.pipelineId}/edit`}>Open the editor</Link>
          )}
        </Button>
      )}
    </>
  );
}
