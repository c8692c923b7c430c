'use client';

import { groupBy, mapValues, omit, union } from 'es-toolkit';
import { FlaskConical } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { IndexChooser, type ChosenIndex } from '@/components/inspection/index-chooser';
import { useReleases } from '@/components/releases/use-releases';
import { Button } from '@/components/ui/button';
import { QueryError, QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import type { IndexSearch } from '@/lib/model/api/inspection';
import type { IndexView } from '@/lib/model/api/monitoring';
import { getPipeline } from '@/lib/model/api/pipelines';
import { DEFAULT_TOP, type SearchTest, type SourceKey } from '@/lib/model/definition/search';
import { writtenAt } from '@/lib/model/definition/variants';
import { keyParts, toKey, type Key } from '@/lib/model/documents/document';
import { SaveTestDialog } from './save-test-dialog';
import { SearchBox, type Pinning } from './search-box';
import type { Pin } from './search-hit';
import { SEARCH_PARAMS, searchedOf } from './search-state';
import { TestsCard } from './tests-card';
import { TuningCard } from './tuning-card';
import { UseIt } from './use-it';

interface SearchPanelProps {
  pipelineId: string;
  indexes: IndexView[];
  liveRunId: number | undefined;
}

export function SearchPanel(props: SearchPanelProps): ReactNode {
  const [, setParams] = useQueryStates(SEARCH_PARAMS);
  const reset = (): void =>
    void setParams({ filters: null, ranges: null, sort: null, page: null, left: null, right: null });
  return (
    <IndexChooser {...props} onChange={reset}>
      {(chosen) => <Workbench key={chosen.entry.name} {...props} {...chosen} />}
    </IndexChooser>
  );
}

/** Pins belong to the search that they were made in. */
interface Pins {
  search: string;
  byKey: Record<Key, { pin: Pin; rank: number }>;
}

function Workbench({
  pipelineId,
  indexes,
  liveRunId,
  destination,
  index,
  entry,
  picker,
}: SearchPanelProps & ChosenIndex): ReactNode {
  const [{ q, filters, ranges, sort }] = useQueryStates(SEARCH_PARAMS);
  const releases = useReleases(pipelineId);
  const pipeline = useApiQuery(getPipeline, { params: { id: pipelineId } }, { refetchInterval: 10_000 });
  const newest = pipeline.data;
  const isMapped = newest && writtenAt(newest.definition, entry.name) >= 0;
  const [pins, setPins] = useState<Pins>();
  const [saving, setSaving] = useState<number>();
  const search = JSON.stringify([q, filters]);
  const byKey = pins?.search === search ? pins.byKey : {};
  const pinning: Pinning = {
    pinOf: (key) => byKey[toKey(key)]?.pin,
    set: (key, pin, rank) =>
      setPins({ search, byKey: pin ? { ...byKey, [toKey(key)]: { pin, rank } } : omit(byKey, [toKey(key)]) }),
  };
  const destinations = union(
    [destination],
    indexes.filter(({ searchable }) => searchable).map((one) => one.destination),
  );
  const canTest = isMapped && !sort && ranges.length === 0;
  const saveButton = (total: number): ReactNode => (
    <Button
      size="sm"
      disabled={!canTest}
      title={canTest ? undefined : 'A test has no sort and no range.'}
      onClick={() => setSaving(total)}
    >
      <FlaskConical /> Save as test
    </Button>
  );

  return (
    <QueryState
      query={releases}
      isEmpty={({ items }) => searchedOf(items, entry.name, [destination]).length === 0}
      empty={<Skeleton />}
    >
      {({ items }) => {
        const choices = searchedOf(items, entry.name, destinations);
        return (
          <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_21rem]">
            <div className="min-w-0 space-y-4">
              <QueryError query={pipeline} />
              <SearchBox
                pipelineId={pipelineId}
                choices={choices}
                tools={picker}
                pinning={canTest ? pinning : undefined}
                actions={saveButton}
              >
                {(usage, curl) => <UseIt usage={usage} curl={curl} />}
              </SearchBox>
            </div>
            {newest && isMapped && (
              <div className="min-w-0 space-y-4">
                <TestsCard
                  newest={newest}
                  destination={destination}
                  index={index}
                  servingVersion={choices[0]!.version}
                />
                <TuningCard newest={newest} entry={entry.name} liveRunId={liveRunId} />
              </div>
            )}
            {newest && saving !== undefined && (
              <SaveTestDialog
                {...{ newest, liveRunId, entry: entry.name, total: saving }}
                test={testOf(q, filters, byKey)}
                onClose={(saved) => {
                  setSaving(undefined);
                  if (saved) setPins(undefined);
                }}
              />
            )}
          </div>
        );
      }}
    </QueryState>
  );
}

function testOf(query: string, filters: IndexSearch['filters'], byKey: Pins['byKey']): SearchTest {
  const pinned = Object.entries(byKey).map(([key, pin]) => ({ ...pin, parts: keyParts(key).map(tidy) }));
  const keysOf = (kind: Pin): SourceKey[] | undefined => {
    const keys = pinned.filter(({ pin }) => pin === kind).map(({ parts }) => (parts.length === 1 ? parts[0]! : parts));
    return keys.length > 0 ? keys : undefined;
  };
  const lowest = Math.max(0, ...pinned.map(({ rank }) => rank));
  const values = mapValues(
    groupBy(filters, ({ field }) => field),
    (chosen) => chosen.map(({ value }) => value),
  );
  return {
    query: query.trim(),
    filters: filters.length > 0 ? values : undefined,
    top: lowest > DEFAULT_TOP ? lowest : undefined,
    includes: keysOf('includes'),
    excludes: keysOf('excludes'),
  };
}

/** A key reads better in the file as a number, where that keeps its text. */
function tidy(part: string): string | number {
  return /^(0|[1-9]\d{0,14})$/.test(part) ? Number(part) : part;
}
