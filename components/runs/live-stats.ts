import type { Stat } from '@/components/ui/stats';
import type { LiveMeasures } from '@/lib/model/api/runs';
import { formatBytes, formatCount, formatDuration } from '@/lib/model/format';
import { DEFAULT_THRESHOLDS } from '@/lib/model/monitoring/alert';
import { MEGABYTE } from '@/lib/model/monitoring/live-checks';

export function liveStats({ lagMs, backlog, retainedWalBytes }: LiveMeasures): Stat[] {
  const stat = (
    label: string,
    hint: string,
    value: number | null,
    format: (value: number) => string,
    limit = Infinity,
  ): Stat => ({
    label,
    hint,
    value: value === null ? '–' : format(value),
    tone: (value ?? 0) > limit && 'warning',
  });
  return [
    stat('Lag', 'Oldest waiting change', lagMs, formatDuration, DEFAULT_THRESHOLDS.lagSeconds * 1000),
    stat('Backlog', 'Pending keys', backlog, formatCount),
    stat(
      'Retained WAL',
      'Held in the source',
      retainedWalBytes,
      formatBytes,
      DEFAULT_THRESHOLDS.walMegabytes * MEGABYTE,
    ),
  ];
}
