'use client';

import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type {
  QueryKey,
  UseInfiniteQueryResult,
  UseMutationOptions,
  UseMutationResult,
  UseQueryOptions,
  UseQueryResult,
} from '@tanstack/react-query';
import type { Endpoint, Reply } from '@/lib/model/api/endpoint';
import { PassingError } from '@/lib/model/errors';
import { callApi, type Arguments } from './call-api';

type QueryOptions<E extends Endpoint> = Omit<UseQueryOptions<Reply<E>>, 'queryKey' | 'queryFn'>;
type ItemOf<E extends Endpoint> = Reply<E> extends { items: (infer Item)[] } ? Item : never;

/** Without `values`, the prefix of every query of the endpoint. */
export function apiKey<E extends Endpoint>({ method, path }: E, values?: Arguments<E>): QueryKey {
  return values ? [method, path, values] : [method, path];
}

/** An answer from the server stands; only a request that got none is tried again. */
function retry(failures: number, error: Error): boolean {
  return error instanceof PassingError && failures < 2;
}

/** For any endpoint that only reads, a POST included. */
export function useApiQuery<E extends Endpoint>(
  endpoint: E,
  values: Arguments<E>,
  options?: QueryOptions<E>,
): UseQueryResult<Reply<E>> {
  return useQuery({
    queryKey: apiKey(endpoint, values),
    queryFn: ({ signal }) => callApi(endpoint, values, signal),
    retry,
    ...options,
  });
}

/** Follows `nextCursor`. `data` is the items of all the pages so far. */
export function useApiPages<E extends Endpoint>(
  endpoint: E,
  values: Arguments<E>,
  options?: { enabled?: boolean; refetchInterval?: number | false },
): UseInfiniteQueryResult<ItemOf<E>[]> {
  return useInfiniteQuery({
    queryKey: [...apiKey(endpoint, values), 'pages'],
    queryFn: async ({ pageParam: cursor, signal }) => {
      const query = { ...(values as { query?: object }).query, cursor };
      return (await callApi(endpoint, { ...values, query }, signal)) as {
        items: ItemOf<E>[];
        nextCursor: string | null;
      };
    },
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    retry,
    ...options,
  });
}

/** A change may show anywhere, so success reads every GET query again, unless `refresh` is false. */
export function useApiMutation<E extends Endpoint>(
  endpoint: E,
  { refresh = true, ...options }: UseMutationOptions<Reply<E>, Error, Arguments<E>> & { refresh?: boolean } = {},
): UseMutationResult<Reply<E>, Error, Arguments<E>> {
  const client = useQueryClient();
  return useMutation({
    ...options,
    mutationFn: async (values) => {
      const reply = await callApi(endpoint, values);
      if (refresh) void client.invalidateQueries({ queryKey: ['GET'] });
      return reply;
    },
  });
}
