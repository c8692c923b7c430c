'use client';

import { useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { callApi } from '@/components/api/call-api';
import { apiKey } from '@/components/api/hooks';
import type { ChosenIndex } from '@/components/inspection/index-chooser';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import type { PipelineView } from '@/lib/model/api/pipelines';
import { runSearchTests } from '@/lib/model/api/releases';
import { TestResults } from './test-results';

interface TestsCardProps extends Pick<ChosenIndex, 'destination' | 'index'> {
  newest: PipelineView;
  /** Changes when the index that serves does. */
  servingVersion: number;
}

export function TestsCard({ newest: { id, version }, destination, index, servingVersion }: TestsCardProps): ReactNode {
  const query = useQuery({
    queryKey: [...apiKey(runSearchTests), id, version, servingVersion],
    queryFn: ({ signal }) => callApi(runSearchTests, { params: { id } }, signal),
    gcTime: 0,
  });
  const results =
    query.data?.indexes.find((one) => one.destination === destination && one.index === index)?.results ?? [];
  const again = results.length > 0 && (
    <Button size="sm" loading={query.isFetching} onClick={() => void query.refetch()}>
      <RotateCw /> Run the tests
    </Button>
  );
  const empty = (
    <EmptyState title="No tests yet">
      Search, pin the hits that you expect, and choose Save as test. Tests gate each release.
    </EmptyState>
  );
  return (
    <Card title="Tests" description="Run on the index that serves." actions={again} flush>
      <QueryState query={query} isEmpty={() => results.length === 0} empty={empty}>
        {() => <TestResults results={results} />}
      </QueryState>
    </Card>
  );
}
