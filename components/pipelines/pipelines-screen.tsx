'use client';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { useCan } from '@/components/shell/use-actor';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Input } from '@/components/ui/input';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { actionsColumn } from '@/components/ui/table';
import { listPipelines, type PipelineStatus } from '@/lib/model/api/monitoring';
import { NewPipelineButtons, NoPipelines } from './no-pipelines';
import { PipelineMenu } from './pipeline-menu';
import { PipelinesTable } from './pipelines-table';

const ACTIONS = actionsColumn<PipelineStatus>((pipeline) => <PipelineMenu pipeline={pipeline} />, 'w-px pl-0');

export function PipelinesScreen(): ReactNode {
  const canEdit = useCan('editor');
  const [filter, setFilter] = useQueryState('q', { defaultValue: '' });
  const query = useApiQuery(listPipelines, {}, { refetchInterval: 3000 });
  const words = filter.trim().toLowerCase();
  const matching = (query.data?.items ?? []).filter(({ name, source, destinations }) =>
    [name, source, ...destinations].some((text) => text.toLowerCase().includes(words)),
  );
  return (
    <Page title="Pipelines" actions={query.data?.items[0] && <NewPipelineButtons />}>
      <QueryState query={query} empty={<NoPipelines />}>
        {() => (
          <>
            <Input
              type="search"
              aria-label="Filter the pipelines"
              placeholder="Filter by name, source or destination"
              className="md:w-72"
              value={filter}
              onChange={(event) => void setFilter(event.target.value)}
            />
            <Card flush>
              {matching.length > 0 ? (
                <PipelinesTable pipelines={matching} extra={canEdit ? [ACTIONS] : []} />
              ) : (
                <EmptyState
                  title="No pipeline matches"
                  action={<Button onClick={() => void setFilter(null)}>Clear the filter</Button>}
                />
              )}
            </Card>
          </>
        )}
      </QueryState>
    </Page>
  );
}
