'use client';
import { Pencil, SearchX } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiQuery } from '@/components/api/hooks';
import { TracePanel } from '@/components/inspection/trace-panel';
import { RejectionInbox } from '@/components/rejections/rejection-inbox';
import { RunMenu } from '@/components/runs/run-menu';
import { SchedulesCard } from '@/components/schedules/schedules-card';
import { SearchPanel } from '@/components/search/search-panel';
import { useCan } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { LinkButton } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page-frame';
import { QueryState } from '@/components/ui/query-state';
import { Skeleton } from '@/components/ui/skeleton';
import { Tabs } from '@/components/ui/tabs';
import type { Reply } from '@/lib/model/api/endpoint';
import { getPipelineStatus } from '@/lib/model/api/monitoring';
import { toReport } from '@/lib/model/errors';
import { formatCount } from '@/lib/model/format';
import { HealthBadge } from './health-badge';
import { HealthPanel } from './health-panel';
import { PipelineMenu } from './pipeline-menu';

export function PipelineScreen({ id }: { id: string }): ReactNode {
  const canEdit = useCan('editor');
  const query = useApiQuery(getPipelineStatus, { params: { id } }, { refetchInterval: 2000 });
  const status = query.data;
  const actions = status && (
    <>
      {canEdit && <PipelineMenu pipeline={status} />}
      <LinkButton href={`/pipelines/${id}/edit`}>
        {canEdit && <Pencil />} {canEdit ? 'Edit' : 'View the mapping'}
      </LinkButton>
      {canEdit && <RunMenu pipelineId={id} />}
    </>
  );
  const health = status && (
    <span role="status" aria-label="Health" className="flex">
      <HealthBadge health={status.health} />
    </span>
  );
  return (
    <Page
      breadcrumbs={[{ label: 'Pipelines', href: '/pipelines' }]}
      title={status?.name ?? 'Pipeline'}
      meta={health}
      actions={actions}
    >
      {query.error && toReport(query.error).code === 'not_found' ? (
        <Gone message={query.error.message} />
      ) : (
        <QueryState query={query} loading={<Skeleton rows={8} />}>
          {(status) => <PipelineTabs status={status} showRows={canEdit} />}
        </QueryState>
      )}
    </Page>
  );
}

function Gone({ message }: { message: string }): ReactNode {
  const action = <LinkButton href="/pipelines">Go to Pipelines</LinkButton>;
  return <EmptyState icon={<SearchX />} title={message} action={action} />;
}

function PipelineTabs({ status, showRows }: { status: Reply<typeof getPipelineStatus>; showRows: boolean }): ReactNode {
  const { id: pipelineId, indexes, rejections } = status;
  const [wanted, setTab] = useQueryState('tab', { defaultValue: 'health' });
  const rejected = <>Rejected {rejections > 0 && <Badge tone="warning">{formatCount(rejections)}</Badge>}</>;
  const health = { value: 'health', label: 'Health', panel: <HealthPanel status={status} /> };
  const ofRows = [
    {
      value: 'search',
      label: 'Search',
      panel: <SearchPanel pipelineId={pipelineId} indexes={indexes} liveRunId={status.live?.runId} />,
    },
    { value: 'trace', label: 'Trace a key', panel: <TracePanel pipelineId={pipelineId} indexes={indexes} /> },
  ];
  const tabs = [
    health,
    ...(showRows ? ofRows : []),
    { value: 'rejections', label: rejected, panel: <RejectionInbox pipelineId={pipelineId} /> },
    { value: 'schedules', label: 'Schedules', panel: <SchedulesCard pipelineId={pipelineId} /> },
  ];
  const { value, panel } = tabs.find((tab) => tab.value === wanted) ?? health;
  return (
    <Tabs
      aria-label="Pipeline"
      tabs={tabs}
      value={value}
      onChange={(tab) => void setTab(tab)}
      className="-mt-3"
      panelClassName="space-y-4 pt-4"
    >
      {panel}
    </Tabs>
  );
}
