'use client';
import type { UseQueryResult } from '@tanstack/react-query';
import { Server } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryList } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import type { WorkerView } from '@/lib/model/api/monitoring';
import { formatBytes } from '@/lib/model/format';
import { START_A_WORKER } from '@/lib/model/monitoring/health-checks';

export function WorkersCard({ query }: { query: UseQueryResult<{ items: WorkerView[] }> }): ReactNode {
  const empty = (
    <EmptyState icon={<Server />} title="No worker is running">
      {START_A_WORKER}
    </EmptyState>
  );
  return (
    <Card title="Workers" flush>
      <QueryList query={query} empty={empty}>
        {(worker) => <WorkerRow key={worker.id} {...worker} />}
      </QueryList>
    </Card>
  );
}

function WorkerRow({
  host,
  pid,
  alive,
  foreground,
  memoryBytes,
  runIds,
  startedAt,
  heartbeatAt,
}: WorkerView): ReactNode {
  return (
    <li className="flex items-start gap-3 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="truncate font-mono text-xs/5 font-medium">
          {host} <span className="font-normal text-muted">pid {pid}</span>
        </p>
        <p className="text-xs text-muted">
          {foreground && 'Command line · '}
          {formatBytes(memoryBytes)} · {alive ? 'started' : 'last heard'}{' '}
          <RelativeTime time={alive ? startedAt : heartbeatAt} />
          {runIds.map((id) => (
            <span key={id}>
              {' · '}
              <Link href={`/runs/${id}`} prefetch={false} className="link">
                #{id}
              </Link>
            </span>
          ))}
        </p>
      </div>
      {alive ? (
        <Badge tone={runIds[0] ? 'accent' : 'neutral'}>{runIds[0] ? 'Working' : 'Idle'}</Badge>
      ) : (
        <Badge tone="danger">Silent</Badge>
      )}
    </li>
  );
}
