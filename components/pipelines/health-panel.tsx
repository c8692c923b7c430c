import Link from 'next/link';
import type { ReactNode } from 'react';
import { ActivityCard } from '@/components/charts/activity-card';
import { ProofCard } from '@/components/proof/proof-card';
import { RollbackCard } from '@/components/releases/rollback-card';
import { liveStats } from '@/components/runs/live-stats';
import { useCan } from '@/components/shell/use-actor';
import { Card } from '@/components/ui/card';
import { Stats, type Stat } from '@/components/ui/stats';
import type { Reply } from '@/lib/model/api/endpoint';
import type { getPipelineStatus } from '@/lib/model/api/monitoring';
import { formatCount } from '@/lib/model/format';
import type { Check } from '@/lib/model/monitoring/health';
import { CheckRow } from './check-row';
import { Freshness } from './freshness';
import { IndexesCard } from './indexes-card';
import { TimelineCard } from './timeline-card';

/** Only checks of the source share a name. Others' words hold changing figures, which must not remount the row. */
export function rowKey({ name, message }: Check): string {
  return name === 'source' ? `${name} ${message}` : name;
}

/** The proof lists every part that passes follow, with its remedy. */
function briefly(check: Check): Check {
  return check.name === 'patrol' && check.status === 'ok' ? { ...check, remedy: undefined, sql: undefined } : check;
}

export function HealthPanel({ status }: { status: Reply<typeof getPipelineStatus> }): ReactNode {
  const { id, live, rejections, checks, indexes, version, source, destinations } = status;
  const canEdit = useCan('editor');
  const sync = live ? (
    <Link href={`/runs/${live.runId}`} className="link">
      Live sync #{live.runId}
    </Link>
  ) : (
    'Live sync is off'
  );
  const stats: Stat[] = [
    { label: 'Freshness', value: <Freshness status={status} />, hint: sync },
    ...(live
      ? liveStats(live)
      : [
          { label: 'Mapping', value: `Version ${version}`, hint: `From ${source}` },
          {
            label: 'Indexes',
            value: formatCount(indexes.length),
            hint: destinations[0] && `In ${destinations.join(', ')}`,
          },
        ]),
    { label: 'Rejected', value: formatCount(rejections), hint: 'Not yet written', tone: rejections > 0 && 'warning' },
  ];
  return (
    <>
      <ProofCard status={status} />
      <Stats stats={stats} />
      <div className="grid items-start gap-4 lg:grid-cols-5">
        <div className="min-w-0 space-y-4 lg:col-span-2">
          <Card title="Health checks" flush>
            <ul className="divide-y">
              {checks.map((check) => (
                <CheckRow key={rowKey(check)} pipelineId={id} check={briefly(check)} />
              ))}
            </ul>
          </Card>
          {canEdit && <RollbackCard pipelineId={id} />}
          <IndexesCard pipelineId={id} indexes={indexes} />
        </div>
        <div className="min-w-0 space-y-4 lg:col-span-3">
          <ActivityCard pipelineId={id} />
          <TimelineCard pipelineId={id} />
        </div>
      </div>
    </>
  );
}
