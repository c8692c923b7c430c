'use client';
import { range, uniqBy } from 'es-toolkit';
import { Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Differences } from '@/components/inspection/differences';
import { useStartRun } from '@/components/runs/use-start-run';
import { useCan } from '@/components/shell/use-actor';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { CopyBox } from '@/components/ui/copy-box';
import { RelativeTime } from '@/components/ui/relative-time';
import type { IndexView } from '@/lib/model/api/monitoring';
import { countOf, formatCount } from '@/lib/model/format';
import type { PatrolProgress } from '@/lib/model/runs/patrol';

const WALKS = {
  pass: 'A pass is comparing the source with what was written',
  'read-back': 'The patrol is reading it back',
};

const WAITING_WALKS = { pass: 'A pass waits for a worker', 'read-back': 'Reading it back waits for a worker' };

/** More would be too thin to see on a phone, so past this a cell stands for several ranges. */
const MOST_CELLS = 60;

interface FindingsProps {
  pipelineId: string;
  index: IndexView;
  label: string;
  /** No worker holds live sync, so its progress stands still. */
  unattended: boolean;
}

/** What the patrol is doing to one index, and what it has to say of it. Nothing, when all is well. */
export function IndexFindings({ pipelineId, index, label, unattended }: FindingsProps): ReactNode {
  const { progress, passReason, comparison, settingsDrift, unfollowed } = index;
  const unexplained = comparison?.unexplained ? comparison.differed : 0;
  if (!progress && !passReason && unexplained + settingsDrift.length + unfollowed.length === 0) return null;
  return (
    <div className="space-y-2 py-3 pr-4 pl-4 wrap-anywhere sm:pl-10.5">
      <p className="font-mono text-xs font-medium">{label}</p>
      {passReason && (
        <p>
          <span className="font-medium text-warning">A pass is owed.</span> {passReason} Until it ends, some documents
          may be out of date.
        </p>
      )}
      {progress && (
        <div className="space-y-1.5">
          <p className="text-xs text-muted tabular-nums">
            {(unattended ? WAITING_WALKS : WALKS)[progress.walk]}: {formatCount(progress.done)} of{' '}
            {countOf(progress.ranges, 'key range')}.
          </p>
          <RangeStrip progress={progress} label={`Key ranges compared in ${label}`} />
        </div>
      )}
      {unexplained > 0 && (
        <p>
          No change in the source explains the {countOf(unexplained, 'mended document')}. Something else may be writing
          to this index.
        </p>
      )}
      {settingsDrift.length > 0 && <SettingsDrift pipelineId={pipelineId} index={index} />}
      {unfollowed.length > 0 && <UnfollowedParts index={index} />}
    </div>
  );
}

function SettingsDrift({
  pipelineId,
  index: { settingsDrift, entries },
}: Pick<FindingsProps, 'pipelineId' | 'index'>): ReactNode {
  const canEdit = useCan('editor');
  const start = useStartRun();
  const differences = settingsDrift.map(({ path, derived, existing }) => ({
    path,
    source: derived,
    indexed: existing,
  }));
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <p className="flex-1 basis-64">
          <span className="font-medium text-warning">
            {countOf(differences.length, 'setting has', 'settings have')} been changed in the engine.
          </span>{' '}
          To keep a change, put it in the mapping.
        </p>
        {canEdit && (
          <Button
            size="sm"
            title="Starts a repair of this index"
            loading={start.isPending}
            onClick={() => start.mutate({ pipelineId, mode: 'repair', index: entries[0]?.name })}
          >
            <Wrench /> Restore the settings
          </Button>
        )}
      </div>
      <Differences of="settings" differences={differences} />
    </>
  );
}

function UnfollowedParts({ index: { unfollowed, passedAt } }: { index: IndexView }): ReactNode {
  const parts = uniqBy(unfollowed, ({ reason }) => reason);
  return (
    <details>
      <summary className="cursor-pointer text-muted">
        {countOf(parts.length, 'part is', 'parts are')} followed only by passes.{' '}
        {passedAt ? (
          <>
            The last began <RelativeTime time={passedAt} long />.
          </>
        ) : (
          'None has been made since the load.'
        )}
      </summary>
      <ul className="mt-2 space-y-3">
        {parts.map(({ reason, remedy, sql }) => (
          <li key={reason} className="space-y-1">
            <p>{reason}</p>
            {remedy && <p className="text-xs text-muted">{remedy}</p>}
            {sql && <CopyBox label="SQL" text={sql} />}
          </li>
        ))}
      </ul>
    </details>
  );
}

function RangeStrip({ progress: { done, ranges }, label }: { progress: PatrolProgress; label: string }): ReactNode {
  const cells = Math.min(ranges, MOST_CELLS);
  const filled = Math.floor((done / ranges) * cells);
  return (
    <div role="progressbar" aria-label={label} aria-valuenow={done} aria-valuemax={ranges} className="flex h-2 gap-0.5">
      {range(cells).map((cell) => (
        <div
          key={cell}
          className={cn(
            'flex-1 rounded-xs',
            cell < filled ? 'bg-primary' : cell === filled ? 'bg-primary/40' : 'bg-hover',
          )}
        />
      ))}
    </div>
  );
}
