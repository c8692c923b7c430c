'use client';
import { keepPreviousData } from '@tanstack/react-query';
import { isEqual } from 'es-toolkit';
import { LoaderCircle, Search, SearchX } from 'lucide-react';
import { parseAsJson, parseAsString, useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { CopyBox } from '@/components/ui/copy-box';
import { EmptyState } from '@/components/ui/empty-state';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { ShowMore } from '@/components/ui/show-more';
import { useDebounced } from '@/components/ui/use-debounced';
import { searchIndex, type IndexSearch } from '@/lib/model/api/inspection';
import type { IndexView } from '@/lib/model/api/monitoring';
import { countOf, formatCount, formatDuration } from '@/lib/model/format';
import { Facets } from './facets';
import { IndexChooser, type ChosenIndex } from './index-chooser';
import { SearchHit } from './search-hit';
import { traceHref } from './trace-params';

const [FIRST_HITS, MOST_HITS] = [10, 100];

const SEARCH_PARAMS = {
  q: parseAsString.withDefault(''),
  filters: parseAsJson(searchIndex.body.shape.filters).withDefault([]),
};

export function SearchPanel(props: { pipelineId: string; indexes: IndexView[] }): ReactNode {
  const [, setParams] = useQueryStates(SEARCH_PARAMS);
  return (
    <IndexChooser {...props} onChange={() => void setParams({ filters: null })}>
      {(chosen) => <SearchBox {...chosen} />}
    </IndexChooser>
  );
}

function SearchBox({ pipelineId, destination, index, entry, picker }: ChosenIndex): ReactNode {
  const [{ q, filters }, setParams] = useQueryStates(SEARCH_PARAMS);
  const [limit, setLimit] = useState(FIRST_HITS);
  const body = { destination, index, query: useDebounced(q, 150), filters, limit };
  const query = useApiQuery(searchIndex, { params: { id: pipelineId }, body }, { placeholderData: keepPreviousData });

  function toggle(filter: IndexSearch['filters'][number]): void {
    const others = filters.filter((other) => !isEqual(other, filter));
    void setParams({ filters: others.length < filters.length ? others : [...filters, filter] });
  }

  const Icon = query.isFetching ? LoaderCircle : Search;
  const clear = (q || filters[0]) && <Button onClick={() => void setParams(null)}>Clear the search</Button>;
  return (
    <>
      <div role="search" className="flex flex-col gap-2 md:flex-row">
        <form
          className="relative flex-1"
          onSubmit={(event) => {
            event.preventDefault();
            void query.refetch();
          }}
        >
          <Icon
            className={cn(
              'pointer-events-none absolute top-2.5 left-3 size-4 text-muted',
              query.isFetching && 'animate-spin',
            )}
          />
          <Input
            type="search"
            aria-label="Search the index"
            placeholder="Search the real index"
            className="h-9 pl-9"
            maxLength={1000}
            value={q}
            onChange={(event) => void setParams({ q: event.target.value })}
          />
        </form>
        {picker}
      </div>
      <QueryState query={query}>
        {({ total, totalIsLowerBound, tookMs, hits, facets, curl }) => (
          <div className="flex flex-col gap-4 md:flex-row md:items-start">
            <Facets facets={facets} chosen={filters} onToggle={toggle} />
            <div className="min-w-0 flex-1 space-y-4">
              <Card
                title={totalIsLowerBound ? `${formatCount(total)}+ hits` : countOf(total, 'hit')}
                actions={<span className="text-xs text-muted">{formatDuration(tookMs)} in the engine</span>}
                flush
              >
                {hits.length === 0 && <EmptyState icon={<SearchX />} title="No document matches" action={clear} />}
                <ul aria-label="Hits" className="divide-y">
                  {hits.map(({ id, key, body }) => (
                    <SearchHit
                      key={id}
                      id={id}
                      body={body}
                      words={q}
                      trace={key && traceHref(pipelineId, { destination, entry: entry.name, key })}
                    />
                  ))}
                </ul>
                <ShowMore
                  query={{
                    hasNextPage: total > limit && limit < MOST_HITS,
                    isFetchingNextPage: query.isPlaceholderData && hits.length < limit,
                    fetchNextPage: () => setLimit(limit + 30),
                  }}
                />
              </Card>
              <Card title="The same query, from your terminal">
                <CopyBox label="curl command" text={curl} />
              </Card>
            </div>
          </div>
        )}
      </QueryState>
    </>
  );
}
