'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { isEqual, pick } from 'es-toolkit';
import { LoaderCircle, Search, SearchX } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { traceHref } from '@/components/inspection/trace-params';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { EmptyState } from '@/components/ui/empty-state';
import { Input } from '@/components/ui/input';
import { QueryError, QueryState } from '@/components/ui/query-state';
import { Select } from '@/components/ui/select';
import type { Reply } from '@/lib/model/api/endpoint';
import { describeIndex, type IndexSearch, type searchIndex, type Side } from '@/lib/model/api/inspection';
import { LIMITS } from '@/lib/model/definition/limits';
import { countOf, formatCount, formatDuration } from '@/lib/model/format';
import { Facets } from './facets';
import { SearchHit, type Pin } from './search-hit';
import { movementOf, PAGE_HITS, SEARCH_PARAMS, useSearch, type Searched, type SearchHitView } from './search-state';

const [RELEVANCE, NOTHING] = ['relevance', 'nothing'];
/** Meilisearch gives no hit past its thousandth. */
const LAST_PAGE = 100;

export interface Pinning {
  pinOf(key: string[]): Pin | undefined;
  set(key: string[], pin: Pin | undefined, rank: number): void;
}

interface SearchBoxProps {
  pipelineId: string;
  choices: Searched[];
  /** What the second list shows until the user chooses. */
  comparedWith?: Side;
  /** Beside the box. */
  tools?: ReactNode;
  pinning?: Pinning;
  /** Beside the first list's count. */
  actions?(total: number): ReactNode;
  /** Below the hits, where it knows how the index is used. */
  children?(usage: Reply<typeof describeIndex>, curl: string): ReactNode;
}

/** Searches one real index, or two side by side. */
export function SearchBox({
  pipelineId,
  choices,
  comparedWith,
  tools,
  pinning,
  actions,
  children,
}: SearchBoxProps): ReactNode {
  const [params, setParams] = useQueryStates(SEARCH_PARAMS);
  const { q, filters, ranges, sort, page } = params;
  const left = choices.find(({ value }) => value === params.left) ?? choices[0]!;
  const others = choices.filter((one) => one !== left);
  const right = others.find(({ value, side }) => (params.right ? value === params.right : side === comparedWith));
  const [first, second] = [useSearch(pipelineId, left), useSearch(pipelineId, right)];
  const about = {
    params: { id: pipelineId, version: choices[0]!.version },
    body: pick(left, ['destination', 'index']),
  };
  const description = useApiQuery(describeIndex, about);
  const usage = description.data;
  const narrow = (change: Partial<typeof params>): void => void setParams({ ...change, page: null });

  function toggle(filter: IndexSearch['filters'][number]): void {
    const rest = filters.filter((other) => !isEqual(other, filter));
    narrow({ filters: rest.length < filters.length ? rest : [...filters, filter] });
  }
  const orders = (usage?.sortable ?? []).flatMap((field) =>
    (['asc', 'desc'] as const).map((direction) => ({
      value: `${direction} ${field}`,
      label: `${field}, ${direction === 'asc' ? 'lowest' : 'highest'} first`,
      sort: { field, direction },
    })),
  );
  const Icon = first.isFetching || second.isFetching ? LoaderCircle : Search;
  const isNarrowed = q || filters[0] || ranges[0] || sort || page > 1;
  const clear = isNarrowed && (
    <Button onClick={() => void setParams({ q: null, filters: null, ranges: null, sort: null, page: null })}>
      Clear the search
    </Button>
  );
  const most = Math.max(first.data?.total ?? 0, (right && second.data?.total) || 0);
  const list = { pipelineId, page, clear };

  return (
    <>
      <div role="search" className="flex flex-wrap gap-2">
        <form
          className="relative flex-1 basis-64"
          onSubmit={(event) => {
            event.preventDefault();
            void first.refetch();
            if (right) void second.refetch();
          }}
        >
          <Icon
            className={cn(
              'pointer-events-none absolute top-2.5 left-3 size-4 text-muted',
              Icon === LoaderCircle && 'animate-spin',
            )}
          />
          <Input
            type="search"
            aria-label="Search the index"
            placeholder="Search the real index"
            className="h-9 pl-9"
            maxLength={LIMITS.queryLength}
            value={q}
            onChange={(event) => narrow({ q: event.target.value })}
          />
        </form>
        {orders.length > 0 && (
          <Select
            aria-label="Sort"
            className="h-9 md:w-44"
            value={sort ? `${sort.direction} ${sort.field}` : RELEVANCE}
            options={[{ value: RELEVANCE, label: 'By relevance' }, ...orders]}
            onChange={(value) => narrow({ sort: orders.find((order) => order.value === value)?.sort ?? null })}
          />
        )}
        {tools}
      </div>
      {choices.length > 1 && (
        <div className="flex flex-wrap items-center gap-2 text-muted">
          <Select
            aria-label="Searched index"
            className="w-auto max-w-full text-fg"
            value={left.value}
            options={choices}
            onChange={(value) => narrow({ left: value })}
          />
          compared with
          <Select
            aria-label="Compared with"
            className="w-auto max-w-full text-fg"
            value={right?.value ?? NOTHING}
            options={[{ value: NOTHING, label: 'Nothing' }, ...others]}
            onChange={(value) => narrow({ right: value })}
          />
        </div>
      )}
      <div className="flex flex-col gap-4 md:flex-row md:items-start">
        <Facets
          facets={first.data?.facets ?? []}
          chosen={filters}
          onToggle={toggle}
          ranged={usage?.ranged ?? []}
          ranges={ranges}
          onRanges={(next) => narrow({ ranges: next })}
        />
        <div className="min-w-0 flex-1 space-y-4">
          <div className={cn('grid items-start gap-4', right && 'lg:grid-cols-2')}>
            <HitList
              {...list}
              searched={left}
              query={first}
              named={right !== undefined}
              pinning={pinning}
              actions={actions}
            />
            {right && <HitList {...list} searched={right} query={second} named against={first.data?.hits} />}
          </div>
          {(most > PAGE_HITS || page > 1) && (
            <nav aria-label="Pages" className="flex items-center justify-center gap-3 text-xs text-muted tabular-nums">
              <Button size="sm" disabled={page <= 1} onClick={() => void setParams({ page: page - 1 })}>
                Previous
              </Button>
              Page {page}
              <Button
                size="sm"
                disabled={page * PAGE_HITS >= most || page >= LAST_PAGE}
                onClick={() => void setParams({ page: page + 1 })}
              >
                Next
              </Button>
            </nav>
          )}
          {!first.error && <QueryError query={description} />}
          {usage && first.data && children?.(usage, first.data.curl)}
        </div>
      </div>
    </>
  );
}

interface HitListProps extends Pick<SearchBoxProps, 'pipelineId' | 'pinning' | 'actions'> {
  searched: Searched;
  query: UseQueryResult<Reply<typeof searchIndex>>;
  page: number;
  /** It stands beside another list, so its title says which index it is. */
  named: boolean;
  against?: SearchHitView[];
  clear: ReactNode;
}

function HitList({
  pipelineId,
  searched,
  query,
  page,
  named,
  against,
  pinning,
  actions,
  clear,
}: HitListProps): ReactNode {
  const { destination, side, label } = searched;
  return (
    <QueryState query={query}>
      {({ total, totalIsLowerBound, tookMs, hits }) => (
        <Card
          title={`${named ? `${label}: ` : ''}${totalIsLowerBound ? `${formatCount(total)}+ hits` : countOf(total, 'hit')}`}
          description={`${formatDuration(tookMs)} in the engine`}
          actions={actions?.(total)}
          flush
        >
          {hits.length === 0 && <EmptyState icon={<SearchX />} title="No document matches" action={clear} />}
          <ul aria-label={named ? `Hits of ${label}` : 'Hits'} className="divide-y">
            {hits.map((hit, position) => {
              const { id, key, entry } = hit;
              const rank = (page - 1) * PAGE_HITS + position + 1;
              return (
                <SearchHit
                  key={id}
                  hit={hit}
                  rank={rank}
                  movement={against && movementOf(hit, position, against)}
                  trace={
                    key && entry && side === 'serving' && !named
                      ? traceHref(pipelineId, { destination, entry, key })
                      : null
                  }
                  {...(pinning &&
                    key &&
                    rank <= LIMITS.topHits && { pin: pinning.pinOf(key), onPin: (pin) => pinning.set(key, pin, rank) })}
                />
              );
            })}
          </ul>
        </Card>
      )}
    </QueryState>
  );
}
