'use client';
import { ChevronDown, FastForward, GitCompareArrows, Play, Radio, RefreshCw, Upload, Wrench } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import { toastError } from '@/components/ui/toast-error';
import { getPipelineStatus } from '@/lib/model/api/monitoring';
import { MODES } from '@/lib/model/monitoring/run-modes';
import { RUN_MODES, type RunMode } from '@/lib/model/runs/run';
import { PreflightDialog } from './preflight-dialog';
import { useApplyVersion, useRebuild, useStartRun } from './use-start-run';

const ICONS: Record<RunMode, ReactNode> = {
  full: <Play />,
  incremental: <FastForward />,
  live: <Radio />,
  verify: <GitCompareArrows />,
  repair: <Wrench />,
  release: <Upload />,
};

interface RunMenuProps {
  pipelineId: string;
  /** Called first, to save for instance. It answers with the version that the user sees, or false to run nothing. */
  beforeRun?(): Promise<number | false>;
}

/** A button for a full load, with the other modes beside it. During live sync it offers what can work with that. */
export function RunMenu({ pipelineId, beforeRun }: RunMenuProps): ReactNode {
  const router = useRouter();
  const live = useApiQuery(getPipelineStatus, { params: { id: pipelineId } }).data?.live;
  const [start, rebuild, apply] = [useStartRun(), useRebuild(), useApplyVersion()];
  const [checking, setChecking] = useState<{ mode: 'live' | 'incremental'; version?: number }>();
  const busy = start.isPending || rebuild.isPending || apply.isPending;

  function prepared(action: (version?: number) => void): () => void {
    const ready = (seen: number | false | undefined): unknown => seen !== false && action(seen);
    return () => void (beforeRun?.() ?? Promise.resolve(undefined)).then(ready, toastError);
  }

  function run(mode: RunMode): () => void {
    return prepared((version) =>
      mode === 'live' || mode === 'incremental'
        ? setChecking({ mode, version })
        : start.mutate({ pipelineId, mode, version }),
    );
  }

  const trigger = live ? (
    <Button variant="primary" loading={busy}>
      Run <ChevronDown />
    </Button>
  ) : (
    <Button variant="primary" aria-label="More ways to run" disabled={busy} className="rounded-l-none px-1.5">
      <ChevronDown />
    </Button>
  );
  return (
    <div className="flex gap-px">
      {!live && (
        <Button variant="primary" loading={busy} onClick={run('full')} className="rounded-r-none">
          <Play /> Run
        </Button>
      )}
      <Menu trigger={trigger}>
        {live && (
          <>
            <MenuItem
              icon={ICONS.live}
              hint="Follow its progress, pause it or stop it."
              onSelect={() => router.push(`/runs/${live.runId}`)}
            >
              Open live sync
            </MenuItem>
            <MenuItem
              icon={<Upload />}
              hint="Live sync changes what it must, tests the result, and then serves it."
              onSelect={prepared((version) => apply.mutate({ id: live.runId, version }))}
            >
              Apply the newest version
            </MenuItem>
            <MenuItem
              icon={<RefreshCw />}
              hint={MODES.full.explanation}
              onSelect={() => rebuild.mutate({ pipelineId })}
            >
              Rebuild every index
            </MenuItem>
          </>
        )}
        {(live ? (['verify', 'repair'] as const) : RUN_MODES).map((mode) => (
          <MenuItem key={mode} icon={ICONS[mode]} hint={MODES[mode].explanation} onSelect={run(mode)}>
            {MODES[mode].label}
          </MenuItem>
        ))}
      </Menu>
      {checking && <PreflightDialog pipelineId={pipelineId} {...checking} onClose={() => setChecking(undefined)} />}
    </div>
  );
}
