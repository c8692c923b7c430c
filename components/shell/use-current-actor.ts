'use client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import { apiKey } from '@/components/api/hooks';
import { actorSchema, type Actor } from '@/lib/model/access';
import { apiUrl } from '@/lib/model/api/request';
import { getSession } from '@/lib/model/api/session';

const POLL_MS = 10_000;

/** Follows a change of role. The layout that gave `rendered` is not rendered again as the user moves about. */
export function useCurrentActor(rendered: Actor): Actor {
  const { data } = useQuery({
    queryKey: [...apiKey(getSession), rendered, usePathname()],
    // Not `callApi`, which would leave the page, and the work on it, when a poll finds the session gone.
    queryFn: async ({ signal }) => actorSchema.parse(await (await fetch(apiUrl(getSession, {}), { signal })).json()),
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return data ?? rendered;
}
