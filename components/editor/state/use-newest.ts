import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { getPipeline, listVersions, type PipelineView } from '@/lib/model/api/pipelines';
import { toReport } from '@/lib/model/errors';

const WATCH_MS = 4000;

/** The newest version, whoever saves it. Only its number is watched, since a definition can be large. */
export function useNewest(id: string): { query: UseQueryResult<PipelineView>; deleted: boolean } {
  const query = useApiQuery(getPipeline, { params: { id } });
  const watch = useApiQuery(listVersions, { params: { id }, query: { limit: 1 } }, { refetchInterval: WATCH_MS });
  const { data, refetch } = query;
  const behind = data !== undefined && (watch.data?.items[0]?.version ?? 0) > data.version;
  const watchedAt = behind && watch.dataUpdatedAt;
  useEffect(() => {
    if (watchedAt) void refetch();
  }, [watchedAt, refetch]);
  return { query, deleted: watch.error !== null && toReport(watch.error).code === 'not_found' };
}
