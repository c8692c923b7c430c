'use client';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiMutation, useApiQuery, type ItemOf } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Table, type Column } from '@/components/ui/table';
import { listKeys, revokeKey } from '@/lib/model/api/access';
import { apiUrl } from '@/lib/model/api/request';
import { getOpenApi } from '@/lib/model/api/system';
import { CreateKeyButton } from './create-key-button';
import { RemoveButton } from './remove-button';

function timeOrNever(time: string | null): ReactNode {
  return <span className="text-muted">{time ? <RelativeTime time={time} /> : 'never'}</span>;
}

export function KeysCard(): ReactNode {
  const keys = useApiQuery(listKeys, {});
  const revoke = useApiMutation(revokeKey);
  const columns: Column<ItemOf<typeof listKeys>>[] = [
    {
      header: 'Name',
      cell: ({ name, prefix, expiresAt }) => (
        <>
          <span className="mr-1 font-medium wrap-anywhere">{name}</span>{' '}
          {expiresAt && Date.parse(expiresAt) <= keys.dataUpdatedAt && <Badge tone="warning">expired</Badge>}
          <span className="block font-mono text-xs text-muted">{prefix}…</span>
        </>
      ),
    },
    { header: 'Role', cell: (key) => <Badge>{key.role}</Badge> },
    { header: 'Last used', cell: (key) => timeOrNever(key.lastUsedAt) },
    { header: 'Expires', wide: true, cell: (key) => timeOrNever(key.expiresAt) },
    { header: 'Created by', wide: true, className: 'text-muted', cell: (key) => key.createdBy },
    {
      header: 'Actions',
      hideHeader: true,
      numeric: true,
      cell: (key) => (
        <RemoveButton
          verb="Revoke"
          subject={key.name}
          makerId={key.id}
          onConfirm={(query) => revoke.mutateAsync({ params: { id: key.id }, query })}
        >
          Every program that uses this key is refused from now on, and the links that it made stop working.
        </RemoveButton>
      ),
    },
  ];
  const description = (
    <>
      For scripts and Prometheus. The{' '}
      <a href={apiUrl(getOpenApi, {})} className="link underline">
        OpenAPI document
      </a>{' '}
      lists every route.
    </>
  );
  const empty = (
    <EmptyState icon={<KeyRound />} title="No API keys">
      A key can do all that a user of its role can do in the browser.
    </EmptyState>
  );
  return (
    <Card flush title="API keys" description={description} actions={<CreateKeyButton />}>
      <QueryState query={keys} empty={empty}>
        {({ items }) => <Table aria-label="API keys" columns={columns} rows={items} rowKey={(key) => key.id} />}
      </QueryState>
    </Card>
  );
}
