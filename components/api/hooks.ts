'use client';

import {
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
  type QueryKey,
  type UseInfiniteQueryResult,
  type UseMutationOptions,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { isEqual } from 'es-toolkit';
import { useRef, useState } from 'react';
import { useIsDialogOpen } from '@/components/ui/open-dialogs';
import type { Endpoint, Reply } from '@/lib/model/api/endpoint';
import type { Arguments } from '@/lib/model/api/request';
import { IndexloomError, PassingError } from '@/lib/model/errors';
import { callApi } from './call-api';
import { OBSERVATIONS } from './observations';

const POLL_TIMEOUT_SECONDS = 30;

type QueryOptions<E extends Endpoint> = Omit<UseQueryOptions<Reply<E>>, 'queryKey' | 'queryFn'>;
export type ItemOf<E extends Endpoint> = Reply<E> extends { items: (infer Item)[] } ? Item : never;

/** Without `values`, the prefix of every query of the endpoint. */
export function apiKey<E extends Endpoint>({ method, path }: E, values?: Arguments<E>): QueryKey {
  return values ? [method, path, values] : [method, path];
}

/** An answer from the server stands; only a request that got none is tried again. */
function retry(failures: number, error: Error): boolean {
  return error instanceof PassingError && failures < 2;
}

/** A poll that hung would leave its last answer on show for ever. */
async function read<E extends Endpoint>(
  endpoint: E,
  values: Arguments<E>,
  { signal, polled }: { signal: AbortSignal; polled: boolean },
): Promise<Reply<E>> {
  if (!polled) return callApi(endpoint, values, signal);
  const timeout = AbortSignal.timeout(POLL_TIMEOUT_SECONDS * 1000);
  return callApi(endpoint, values, AbortSignal.any([signal, timeout])).catch((error: unknown) => {
    if (!timeout.aborted) throw error;
    throw new IndexloomError('no_answer', `Indexloom did not answer within ${POLL_TIMEOUT_SECONDS} seconds.`, {
      remedy: 'Check your network, and that Indexloom and its database are running.',
    });
  });
}

/**
 * Drops an observation whose refresh has failed. A poll waits until no dialog is open, since a dialog that is drawn
 * from the answer would go with it, and so would what was typed there.
 */
function useWithoutStale<Result extends { error: unknown }>(
  endpoint: Endpoint,
  result: Result,
  polled: boolean,
): Result {
  const isStale = OBSERVATIONS.has(endpoint) && Boolean(result.error);
  const [wasDropped, setWasDropped] = useState(false);
  // A dialog that opens later must not bring the old answer back.
  const waits = useIsDialogOpen(isStale && polled && !wasDropped);
  const drops = isStale && !waits;
  if (drops !== wasDropped) setWasDropped(drops);
  return drops ? { ...result, data: undefined } : result;
}

/** For any endpoint that only reads, a POST included. */
export function useApiQuery<E extends Endpoint>(
  endpoint: E,
  values: Arguments<E>,
  options?: QueryOptions<E>,
): UseQueryResult<Reply<E>> {
  const polled = Boolean(options?.refetchInterval);
  const result = useQuery({
    queryKey: apiKey(endpoint, values),
    queryFn: ({ signal }) => read(endpoint, values, { signal, polled }),
    retry,
    ...(OBSERVATIONS.has(endpoint) && { gcTime: 0 }),
    ...options,
  });
  return useWithoutStale(endpoint, result, polled);
}

/** Follows `nextCursor`. `data` is the items of all the pages so far. */
export function useApiPages<E extends Endpoint>(
  endpoint: E,
  values: Arguments<E>,
  options?: { refetchInterval?: number | false },
): UseInfiniteQueryResult<ItemOf<E>[]> {
  const polled = Boolean(options?.refetchInterval);
  const result = useInfiniteQuery({
    queryKey: [...apiKey(endpoint, values), 'pages'],
    queryFn: async ({ pageParam: cursor, signal }) => {
      const query = { ...(values as { query?: object }).query, cursor };
      return (await read(endpoint, { ...values, query }, { signal, polled })) as {
        items: ItemOf<E>[];
        nextCursor: string | null;
      };
    },
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    retry,
    ...(OBSERVATIONS.has(endpoint) && { gcTime: 0 }),
    ...options,
  });
  return useWithoutStale(endpoint, result, polled);
}

/** A change may show anywhere, so success reads every GET query again, unless `refresh` is false. */
export function useApiMutation<E extends Endpoint>(
  endpoint: E,
  { refresh = true, ...options }: UseMutationOptions<Reply<E>, Error, Arguments<E>> & { refresh?: boolean } = {},
): UseMutationResult<Reply<E>, Error, Arguments<E>> {
  const client = useQueryClient();
  const sending = useRef<Arguments<E>>(undefined);
  const mutation = useMutation<Reply<E>, Error, Arguments<E>>({
    ...options,
    mutationFn: async (values) => {
      const reply = await callApi(endpoint, values).finally(() => {
        if (sending.current === values) sending.current = undefined;
      });
      if (refresh) void client.invalidateQueries({ queryKey: ['GET'] });
      return reply;
    },
  });
  return {
    ...mutation,
    mutate(...request) {
      const [values] = request;
      // The second click of a double click can come before the button is drawn as busy.
      if (isEqual(sending.current, values)) return;
      sending.current = values;
      mutation.mutate(...request);
    },
  };
}
