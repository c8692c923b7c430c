import { keepPreviousData, type UseQueryResult } from '@tanstack/react-query';
import { isEqual, upperFirst } from 'es-toolkit';
import { parseAsInteger, parseAsJson, parseAsString, useQueryStates } from 'nuqs';
import { useMemo } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { useDebounced } from '@/components/ui/use-debounced';
import type { Reply } from '@/lib/model/api/endpoint';
import { searchIndex, SIDES, type Side } from '@/lib/model/api/inspection';
import type { IndexReleases } from '@/lib/model/api/releases';

const { filters, ranges, sort } = searchIndex.body.shape;
export const PAGE_HITS = 10;

export const SEARCH_PARAMS = {
  q: parseAsString.withDefault(''),
  filters: parseAsJson(filters).withDefault([]),
  ranges: parseAsJson(ranges).withDefault([]),
  sort: parseAsJson(sort.unwrap()),
  page: parseAsInteger.withDefault(1),
  /** Each is the `value` of a `Searched`. */
  left: parseAsString,
  right: parseAsString,
};

/** One physical index that can be searched. */
export interface Searched {
  value: string;
  label: string;
  destination: string;
  index: string;
  side: Side;
  version: number;
}

/** Every index of the entry, in every destination that can be searched. The chosen destination's come first. */
export function searchedOf(releases: IndexReleases[], entry: string, destinations: string[]): Searched[] {
  return destinations.flatMap((destination) => {
    const found = releases.find((one) => one.destination === destination && one.entries.includes(entry));
    const versions = { serving: found?.version, candidate: found?.held?.version, previous: found?.previous?.version };
    return SIDES.flatMap((side) => {
      const version = versions[side];
      if (!version) return [];
      const label = `${upperFirst(side)} v${version}${destinations.length > 1 ? ` in ${destination}` : ''}`;
      return { value: `${side}:${destination}`, label, destination, index: found!.index, side, version };
    });
  });
}

export function useSearch(
  pipelineId: string,
  searched: Searched | undefined,
): UseQueryResult<Reply<typeof searchIndex>> {
  const [{ q, filters, ranges, sort, page }] = useQueryStates(SEARCH_PARAMS);
  const { destination = '', index = '', side, version } = searched ?? {};
  const typed = useDebounced(
    useMemo(() => ({ query: q, ranges }), [q, ranges]),
    150,
  );
  const body = { destination, index, side, ...typed, filters, sort: sort ?? undefined, page, limit: PAGE_HITS };
  // The version is no parameter of the route. It has the search made again when another index takes this place.
  const params = { id: pipelineId, version };
  return useApiQuery(
    searchIndex,
    { params, body },
    { placeholderData: keepPreviousData, enabled: searched !== undefined },
  );
}

/** How a hit stands in one list against another. Hits are the same when their rows are, whatever their engines' ids. */
export function movementOf(hit: SearchHitView, position: number, others: SearchHitView[]): string | undefined {
  const before = others.findIndex((other) =>
    other.key && hit.key ? isEqual(other.key, hit.key) : other.id === hit.id,
  );
  if (before < 0) return 'new';
  return before === position ? undefined : `${before > position ? 'up' : 'down'} ${Math.abs(before - position)}`;
}

export type SearchHitView = Reply<typeof searchIndex>['hits'][number];
