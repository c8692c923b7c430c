import type { ReactNode } from 'react';
import { RelativeTime } from '@/components/ui/relative-time';
import type { PipelineStatus } from '@/lib/model/api/monitoring';
import { formatDuration } from '@/lib/model/format';

/** How far behind its source a pipeline is: as lag while live sync delivers, and otherwise as a time. */
export function Freshness({ status: { live, freshAt, health, checks } }: { status: PipelineStatus }): ReactNode {
  if (freshAt === null) return '–';
  // Lag says nothing of the parts that only a pass follows.
  const byPasses = checks.some(({ name }) => name === 'patrol');
  if (live?.status !== 'running' || live.lagMs === null || health === 'failing' || byPasses)
    return <RelativeTime time={freshAt} />;
  return live.lagMs < 1000 ? 'Up to date' : `${formatDuration(live.lagMs)} behind`;
}
