import { useQueries } from '@tanstack/react-query';
import { callApi } from '@/components/api/call-api';
import { apiKey } from '@/components/api/hooks';
import type { ConnectionView } from '@/lib/model/api/connections';
import { getPipeline } from '@/lib/model/api/pipelines';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { indexName } from '@/lib/model/engines/index-targets';

/** Two pipelines cannot own one index. Gives the source's name, numbered where another pipeline has taken that. */
export function useFreePrefix(
  source: string,
  destination: ConnectionView | undefined,
  entries: IndexEntry[],
): { prefix: string; ready: boolean } {
  const others = useQueries({
    queries: (destination?.usedBy ?? []).map(({ id }) => ({
      queryKey: apiKey(getPipeline, { params: { id } }),
      queryFn: () => callApi(getPipeline, { params: { id } }),
    })),
  });
  const type = destination?.settings.type;
  if (!type || type === 'postgres') return { prefix: source, ready: true };

  const taken = new Set(
    others.flatMap(({ data }) => {
      const written = data?.definition.destinations.find(
        ({ connection }) => connection === destination.name,
      )?.indexPrefix;
      const prefix = (typeof written === 'string' && written) || (data?.definition.source ?? '');
      return data?.definition.indexes.map((entry) => indexName(entry, { type, prefix })) ?? [];
    }),
  );
  const collides = (prefix: string): boolean => entries.some((entry) => taken.has(indexName(entry, { type, prefix })));
  let prefix = source;
  for (let nth = 2; collides(prefix); nth += 1) prefix = `${source}-${nth}`;
  return { prefix, ready: others.every(({ isPending }) => !isPending) };
}
