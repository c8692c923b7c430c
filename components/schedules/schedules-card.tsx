'use client';
import { attempt } from 'es-toolkit';
import { CalendarClock, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { RemoveButton } from '@/components/settings/remove-button';
import { useCan } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { AddButton, Button, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Switch } from '@/components/ui/checkbox';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Notice, ToneIcon } from '@/components/ui/notice';
import { QueryList } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Select } from '@/components/ui/select';
import { toastError } from '@/components/ui/toast-error';
import { useNow } from '@/components/ui/use-now';
import {
  createSchedule,
  deleteSchedule,
  listSchedules,
  updateSchedule,
  type ScheduleView,
} from '@/lib/model/api/schedules';
import { toReport } from '@/lib/model/errors';
import { MODES } from '@/lib/model/monitoring/run-modes';
import {
  describeCron,
  nextTicks,
  SCHEDULE_MODES,
  type ScheduleInput,
  type Timing,
} from '@/lib/model/monitoring/schedule';

const PRESETS = { 'Every 5 minutes': '*/5 * * * *', Hourly: '0 * * * *', Nightly: '0 3 * * *', Weekly: '0 3 * * 0' };

function inZone(time: Date | string, timeZone: string): string {
  const parts = { weekday: 'short', day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' } as const;
  return new Date(time).toLocaleString('en-GB', { ...parts, timeZone });
}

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
      <QueryList query={query} empty={empty}>
        {(schedule) => (
          <li key={schedule.id} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
            <ScheduleFacts {...schedule} />
            {canEdit && <ScheduleControls schedule={schedule} onEdit={() => setEditing({ schedule })} />}
          </li>
        )}
      </QueryList>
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

interface ScheduleDialogProps {
  pipelineId: string;
  /** Without it, a new one is added. */
  schedule?: ScheduleView;
  onClose(): void;
}

function ScheduleDialog({ pipelineId, schedule, onClose }: ScheduleDialogProps): ReactNode {
  const [draft, setDraft] = useState<ScheduleInput>(() => ({
    mode: schedule?.mode ?? 'repair',
    cron: schedule?.cron ?? PRESETS.Nightly,
    timeZone: schedule?.timeZone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone,
    enabled: schedule?.enabled ?? true,
  }));
  const save = useApiMutation(schedule ? updateSchedule : createSchedule);
  const change = (part: Partial<ScheduleInput>): void => setDraft({ ...draft, ...part });
  return (
    <ConfirmDialog
      size="md"
      title={schedule ? 'Change the schedule' : 'Add a schedule'}
      confirmLabel="Save schedule"
      onClose={onClose}
      onConfirm={() => save.mutateAsync({ params: { id: schedule?.id ?? pipelineId }, body: draft })}
    >
      <FormField label="Mode" hint={MODES[draft.mode].explanation}>
        <Select
          value={draft.mode}
          onChange={(mode) => change({ mode })}
          options={SCHEDULE_MODES.map((value) => ({ value, label: MODES[value].label }))}
        />
      </FormField>
      <div className="grid gap-4 sm:grid-cols-2">
        <FormField label="Cron expression" hint="Minute, hour, day of month, month, day of week">
          <Input
            className="font-mono"
            maxLength={200}
            value={draft.cron}
            onChange={(event) => change({ cron: event.target.value })}
          />
        </FormField>
        <FormField label="Time zone">
          <Input
            list="time-zones"
            value={draft.timeZone}
            onChange={(event) => change({ timeZone: event.target.value })}
          />
          <datalist id="time-zones">
            {Intl.supportedValuesOf('timeZone').map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </FormField>
      </div>
      <div className="flex flex-wrap gap-1.5">
        {Object.entries(PRESETS).map(([label, cron]) => (
          <Button key={label} size="sm" onClick={() => change({ cron })}>
            {label}
          </Button>
        ))}
      </div>
      <TimingInWords cron={draft.cron} timeZone={draft.timeZone.trim()} />
    </ConfirmDialog>
  );
}

function TimingInWords(timing: Timing): ReactNode {
  const now = useNow();
  const [error, ticks] = attempt(() => nextTicks(timing, new Date(now), 3));
  if (!ticks) {
    const { message, remedy } = toReport(error);
    return (
      <Notice tone="warning" title={message}>
        <p>{remedy}</p>
      </Notice>
    );
  }
  return (
    <Notice title={describeCron(timing.cron)}>
      <p className="text-muted">Next: {ticks.map((tick) => inZone(tick, timing.timeZone)).join(' · ')}</p>
    </Notice>
  );
}
