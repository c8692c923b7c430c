'use client';
import { Activity } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiPages, useApiQuery } from '@/components/api/hooks';
import { Button, LinkButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Input } from '@/components/ui/input';
import { Page } from '@/components/ui/page-frame';
import { QueryError, QueryState } from '@/components/ui/query-state';
import { Select } from '@/components/ui/select';
import { ShowMore } from '@/components/ui/show-more';
import { Skeleton } from '@/components/ui/skeleton';
import { listPipelineNames } from '@/lib/model/api/pipelines';
import { listRuns } from '@/lib/model/api/runs';
import { MODES } from '@/lib/model/monitoring/run-modes';
import { RUN_MODES, RUN_STATUSES } from '@/lib/model/runs/run';
import { STATUSES } from './run-status';
import { RunsTable } from './runs-table';

const FILTERS = {
  pipeline: parseAsString,
  status: parseAsStringLiteral(RUN_STATUSES),
  mode: parseAsStringLiteral(RUN_MODES),
  from: parseAsString,
  to: parseAsString,
};

/** The start of a day in the browser's time zone. A year that is still being typed filters nothing. */
function midnight(day: string | null, daysLater = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.getFullYear() >= 1970 && date.getFullYear() <= 9999 ? date.toISOString() : undefined;
}

export function RunsScreen(): ReactNode {
  const [filters, setFilters] = useQueryStates(FILTERS);
  const { pipeline, status, mode, from, to } = filters;
  const names = useApiQuery(listPipelineNames, {});
  const pipelines = names.data?.items ?? [];
  const query = { pipelineId: pipeline, status: status && [status], mode, from: midnight(from), to: midnight(to, 1) };
  const runs = useApiPages(listRuns, { query }, { refetchInterval: 2000 });
  const filtered = Object.values(filters).some(Boolean);

  const clear = <Button onClick={() => void setFilters(null)}>Clear the filters</Button>;
  const toPipelines = <LinkButton href="/pipelines">Go to Pipelines</LinkButton>;
  const empty = filtered ? (
    <EmptyState icon={<Activity />} title="No run matches these filters" action={clear} />
  ) : (
    <EmptyState icon={<Activity />} title="No runs yet" action={toPipelines}>
      Run a pipeline, and its progress and history show here.
    </EmptyState>
  );

  return (
    <Page title="Runs">
      <div role="search" className="grid grid-cols-2 items-center gap-2 md:flex md:flex-wrap">
        <Select
          aria-label="Pipeline"
          className="col-span-2 md:w-52"
          value={pipeline ?? ''}
          onChange={(id) => void setFilters({ pipeline: id || null })}
          options={[
            { value: '', label: 'All pipelines' },
            ...pipelines.map(({ id, name }) => ({ value: id, label: name })),
          ]}
        />
        <Select
          aria-label="Status"
          className="md:w-40"
          value={status ?? ''}
          onChange={(value) => void setFilters({ status: value || null })}
          options={[
            { value: '', label: 'Any status' },
            ...RUN_STATUSES.map((value) => ({ value, label: STATUSES[value].label })),
          ]}
        />
        <Select
          aria-label="Mode"
          className="md:w-36"
          value={mode ?? ''}
          onChange={(value) => void setFilters({ mode: value || null })}
          options={[
            { value: '', label: 'Any mode' },
            ...RUN_MODES.map((value) => ({ value, label: MODES[value].label })),
          ]}
        />
        {(['from', 'to'] as const).map((end) => (
          <label key={end} className="flex items-center gap-2 text-xs text-muted capitalize md:ml-1">
            {end}
            <Input
              type="date"
              className="text-sm text-fg md:w-36"
              value={filters[end] ?? ''}
              onChange={(event) => void setFilters({ [end]: event.target.value || null })}
            />
          </label>
        ))}
        {filtered && (
          <Button variant="ghost" onClick={() => void setFilters(null)}>
            Clear
          </Button>
        )}
      </div>
      {!runs.error && <QueryError query={names} />}
      <Card flush>
        <QueryState query={runs} empty={empty} loading={<Skeleton rows={8} />}>
          {(items) => <RunsTable runs={items} />}
        </QueryState>
        <ShowMore query={runs} label="Show older runs" />
      </Card>
    </Page>
  );
}
