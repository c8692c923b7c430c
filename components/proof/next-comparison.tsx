'use client';
import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { RelativeTime } from '@/components/ui/relative-time';
import { useNow } from '@/components/ui/use-now';
import type { IndexView, PipelineStatus } from '@/lib/model/api/monitoring';
import { getVersion } from '@/lib/model/api/pipelines';
import { getRun } from '@/lib/model/api/runs';
import { patrolMs } from '@/lib/model/definition/pipeline';
import { nextComparisonAt } from './proof';

/** Nearer than this, a time reads as "just now". */
const SOON_MS = 5000;

interface NextComparisonProps {
  live: NonNullable<PipelineStatus['live']>;
  indexes: IndexView[];
}

/** What the patrol will do, by the version that live sync follows, which need not be the newest. */
export function NextComparison({ live, indexes }: NextComparisonProps): ReactNode {
  const now = useNow();
  const run = useApiQuery(getRun, { params: { id: live.runId } }, { refetchInterval: 10_000 });
  const followed = useApiQuery(
    getVersion,
    { params: { id: run.data?.pipelineId ?? '', version: run.data?.version ?? 0 } },
    { enabled: run.data !== undefined, staleTime: Infinity, placeholderData: keepPreviousData },
  );
  if (run.error ?? followed.error) return 'When the patrol compares them next could not be read.';
  if (!run.data || !followed.data) return null;

  const everyMs = patrolMs(followed.data.definition);
  if (everyMs === 0) return 'The patrol is off, so only a run compares them.';
  if (run.data.unattended) return 'The patrol waits for a worker.';
  if (live.status === 'paused') return 'The patrol waits while live sync is paused.';
  if (indexes.some(({ progress }) => progress?.walk === 'read-back')) return 'The patrol is comparing them now.';
  const due = nextComparisonAt(indexes, everyMs);
  if (!due) return null;
  if (due.getTime() - now < SOON_MS) return 'The patrol is due to compare them.';
  return (
    <>
      The patrol compares them <RelativeTime time={due} long />.
    </>
  );
}
