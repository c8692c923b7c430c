'use client';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApiPages, type ItemOf } from '@/components/api/hooks';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { ShowMore } from '@/components/ui/show-more';
import { Table, type Column } from '@/components/ui/table';
import { listAuditEvents } from '@/lib/model/api/access';

const COLUMNS: Column<ItemOf<typeof listAuditEvents>>[] = [
  { header: 'When', className: 'text-muted', cell: ({ at }) => <RelativeTime time={at} /> },
  { header: 'Who', wide: true, cell: ({ actor }) => actor },
  { header: 'Action', wide: true, cell: ({ action }) => <code className="font-mono text-xs">{action}</code> },
  {
    header: 'What',
    className: 'w-full wrap-anywhere md:w-1/2',
    cell: ({ actor, action, subject, detail }) => (
      <>
        <span className="block text-xs text-muted md:hidden">
          {actor} <code className="font-mono">{action}</code>
        </span>
        <span className="mr-1 font-medium">{subject}</span> <span className="text-muted">{detail}</span>
      </>
    ),
  },
];

export function AuditCard(): ReactNode {
  const [search, setSearch] = useQueryState('search', { defaultValue: '' });
  const events = useApiPages(listAuditEvents, { query: { search } });
  const filter = (
    <Input
      type="search"
      aria-label="Filter the audit log"
      placeholder="Filter by any of its words"
      className="h-7 w-56"
      value={search}
      onChange={(event) => void setSearch(event.target.value)}
    />
  );
  return (
    <Card flush title="Audit log" description="Who changed what, newest first." actions={filter}>
      <QueryState query={events} empty={<EmptyState title={search ? 'Nothing matches' : 'Nothing has changed yet'} />}>
        {(rows) => <Table aria-label="Audit log" columns={COLUMNS} rows={rows} rowKey={(row) => row.id} />}
      </QueryState>
      <ShowMore query={events} label="Show older" />
    </Card>
  );
}
