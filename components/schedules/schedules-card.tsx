'use client';
import { CalendarClock, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { RemoveButton } from '@/components/settings/remove-button';
import { useCan } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { AddButton, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Switch } from '@/components/ui/checkbox';
import { EmptyState } from '@/components/ui/empty-state';
import { ToneIcon } from '@/components/ui/notice';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { toastError } from '@/components/ui/toast-error';
import { deleteSchedule, listSchedules, updateSchedule, type ScheduleView } from '@/lib/model/api/schedules';
import { MODES } from '@/lib/model/monitoring/run-modes';
import { inZone, ScheduleDialog } from './schedule-dialog';

export function SchedulesCard({ pipelineId }: { pipelineId: string }): ReactNode {
  const canEdit = useCan('editor');
  const query = useApiQuery(listSchedules, { params: { id: pipelineId } }, { refetchInterval: 3000 });
  const [editing, setEditing] = useState<{ schedule?: ScheduleView }>();
  const add = canEdit && (
    <AddButton size="md" onClick={() => setEditing({})}>
      Add a schedule
    </AddButton>
  );
  const empty = (
    <EmptyState icon={<CalendarClock />} title="Nothing is scheduled" action={add}>
      A nightly repair is a good first one: it finds and mends whatever has drifted.
    </EmptyState>
  );
  return (
    <Card
      title="Schedules"
      description="A tick is skipped while a run of its mode is unfinished."
      actions={query.data?.items[0] && add}
      flush
    >
      <QueryState query={query} empty={empty}>
        {({ items }) => (
          <ul className="divide-y">
            {items.map((schedule) => (
              <li key={schedule.id} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
                <ScheduleFacts {...schedule} />
                {canEdit && <ScheduleControls schedule={schedule} onEdit={() => setEditing({ schedule })} />}
              </li>
            ))}
          </ul>
        )}
      </QueryState>
      {editing && <ScheduleDialog pipelineId={pipelineId} {...editing} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}

function ScheduleFacts({
  mode,
  description,
  cron,
  timeZone,
  nextTimes,
  lastTickAt,
  skipReason,
  warning,
}: ScheduleView): ReactNode {
  return (
    <div className="min-w-0 flex-1 basis-64 space-y-1">
      <p className="flex flex-wrap items-center gap-x-2">
        <Badge>{MODES[mode].label}</Badge>
        <span className="font-medium">{description}</span>
        <span className="text-xs text-muted">
          <code className="font-mono">{cron}</code> · {timeZone}
        </span>
      </p>
      {warning ? (
        <p className="flex gap-1.5 wrap-anywhere">
          <ToneIcon tone="warning" />
          <span>
            {warning.message} <span className="text-muted">{warning.remedy}</span>
          </span>
        </p>
      ) : (
        <p className="text-xs text-muted">
          {nextTimes[0] ? `Next: ${nextTimes.map((time) => inZone(time, timeZone)).join(' · ')}` : 'Switched off'}
        </p>
      )}
      {lastTickAt && (
        <p className={skipReason ? 'text-xs text-warning' : 'text-xs text-muted'}>
          {skipReason ? 'Skipped' : 'Started a run'} <RelativeTime time={lastTickAt} />. {skipReason}
        </p>
      )}
    </div>
  );
}

function ScheduleControls({ schedule, onEdit }: { schedule: ScheduleView; onEdit(): void }): ReactNode {
  const { id, mode, cron, timeZone, enabled } = schedule;
  const update = useApiMutation(updateSchedule, { onError: toastError });
  const remove = useApiMutation(deleteSchedule);
  const subject = `the ${mode} schedule`;
  return (
    <div className="flex items-center gap-1">
      <Switch
        aria-label={`Run ${subject}`}
        className="mr-2"
        checked={enabled}
        onChange={(next) => update.mutate({ params: { id }, body: { mode, cron, timeZone, enabled: next } })}
      />
      <IconButton size="sm" label={`Change ${subject}`} onClick={onEdit}>
        <Pencil />
      </IconButton>
      <RemoveButton verb="Delete" subject={subject} onConfirm={() => remove.mutateAsync({ params: { id } })}>
        It starts no more runs. Those that it has started stay in the history.
      </RemoveButton>
    </div>
  );
}
