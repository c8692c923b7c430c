import type { UseQueryResult } from '@tanstack/react-query';
import { useApiQuery } from '@/components/api/hooks';
import type { Reply } from '@/lib/model/api/endpoint';
import { listReleases } from '@/lib/model/api/releases';

export function useReleases(pipelineId: string): UseQueryResult<Reply<typeof listReleases>> {
  return useApiQuery(listReleases, { params: { id: pipelineId } }, { refetchInterval: 2000 });
}
