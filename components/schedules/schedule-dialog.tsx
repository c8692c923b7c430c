'use client';
import { attempt } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import { useNow } from '@/components/ui/use-now';
import { createSchedule, updateSchedule, type ScheduleView } from '@/lib/model/api/schedules';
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

export function inZone(time: Date | string, timeZone: string): string {
  const parts = { weekday: 'short', day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' } as const;
  return new Date(time).toLocaleString('en-GB', { ...parts, timeZone });
}

interface ScheduleDialogProps {
  pipelineId: string;
  /** Without it, a new one is added. */
  schedule?: ScheduleView;
  onClose(): void;
}

export function ScheduleDialog({ pipelineId, schedule, onClose }: ScheduleDialogProps): ReactNode {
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
