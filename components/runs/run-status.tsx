import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleStop,
  CircleX,
  GitCompareArrows,
  LoaderCircle,
  Radio,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { RunMode, RunStatus, TargetStatus } from '@/lib/model/runs/run';

interface StatusLook {
  label: string;
  icon: LucideIcon;
  tone: Tone;
  explanation: string;
}

const look = (label: string, icon: LucideIcon, tone: Tone, explanation: string): StatusLook => ({
  label,
  icon,
  tone,
  explanation,
});

/** The one place that says how a status is shown. */
export const STATUSES: Record<RunStatus | TargetStatus, StatusLook> = {
  queued: look('Queued', CircleDashed, 'neutral', 'Waiting for a worker, or for another run of this pipeline to end.'),
  running: look('Running', LoaderCircle, 'accent', 'A worker is on it.'),
  degraded: look('Degraded', TriangleAlert, 'danger', 'Changes are captured, but not all are being delivered.'),
  paused: look('Paused', CirclePause, 'warning', 'Changes are captured, and wait until delivery is resumed.'),
  halted: look('Halted', CircleX, 'danger', 'This index takes no changes until its error is dealt with.'),
  succeeded: look('Succeeded', CircleCheck, 'success', 'It finished, and left nothing undone.'),
  rejections: look('With rejections', TriangleAlert, 'warning', 'It finished, but some documents were rejected.'),
  drift: look('Drift found', GitCompareArrows, 'warning', 'The index differs from the source.'),
  held: look('Held', CirclePause, 'warning', 'Its version does not serve: a gate stopped it.'),
  failed: look('Failed', CircleX, 'danger', 'It ended on an error.'),
  cancelled: look('Cancelled', Ban, 'neutral', 'Someone cancelled it before it finished.'),
  stopped: look('Stopped', CircleStop, 'neutral', 'It was stopped, and writes nothing more.'),
};

const LIVE = look('Live', Radio, 'success', 'Live sync is running.');
const NO_WORKER = look('No worker', TriangleAlert, 'warning', 'No worker is alive to work on it.');
const STOPPING = look('Stopping', LoaderCircle, 'neutral', 'Its worker has been asked to stop.');

interface Shown {
  status: RunStatus | TargetStatus;
  mode?: RunMode;
  unattended?: boolean;
  request?: 'cancel' | 'pause' | null;
}

export function lookOf({ status, mode, unattended, request }: Shown): StatusLook {
  if (unattended) return status === 'queued' ? { ...NO_WORKER, label: 'Queued, no worker' } : NO_WORKER;
  if (request === 'cancel') return STOPPING;
  return mode === 'live' && status === 'running' ? LIVE : STATUSES[status];
}

export function StatusBadge({ run }: { run: Shown }): ReactNode {
  const { label, icon: Icon, tone, explanation } = lookOf(run);
  return (
    <Badge tone={tone} title={explanation}>
      <Icon className={Icon === LoaderCircle ? 'animate-spin' : undefined} />
      {label}
    </Badge>
  );
}
