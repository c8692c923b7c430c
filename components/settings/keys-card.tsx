'use client';
import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useApiMutation, useApiQuery, type ItemOf } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { AddButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Select } from '@/components/ui/select';
import { actionsColumn, Table, type Column } from '@/components/ui/table';
import { createKey, listKeys, revokeKey, type NewKey } from '@/lib/model/api/access';
import { apiUrl } from '@/lib/model/api/request';
import { getOpenApi } from '@/lib/model/api/system';
import { RemoveButton } from './remove-button';
import { RoleField } from './role-field';
import { ShownOnce } from './shown-once';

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
    actionsColumn((key) => (
      <RemoveButton
        verb="Revoke"
        subject={key.name}
        makerId={key.id}
        onConfirm={(query) => revoke.mutateAsync({ params: { id: key.id }, query })}
      >
        Every program that uses this key is refused from now on, and the links that it made stop working.
      </RemoveButton>
    )),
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

const LIFETIMES = [
  { value: '', label: 'Never' },
  ...['7', '30', '90', '365'].map((days) => ({ value: days, label: `In ${days} days` })),
];

function CreateKeyButton(): ReactNode {
  const [wanted, setWanted] = useState<NewKey>();
  const create = useApiMutation(createKey);
  const key = wanted ? undefined : create.data;
  return (
    <>
      <AddButton onClick={() => setWanted({ name: '', role: 'viewer' })}>New key</AddButton>
      {wanted && (
        <ConfirmDialog
          title="New API key"
          confirmLabel="Create key"
          onConfirm={() => create.mutateAsync({ body: wanted })}
          onClose={() => setWanted(undefined)}
        >
          <FormField label="Name" hint="Runs, versions and the audit log show it.">
            <Input
              required
              placeholder="deploy"
              value={wanted.name}
              onChange={(event) => setWanted({ ...wanted, name: event.target.value })}
            />
          </FormField>
          <RoleField role={wanted.role} onChange={(role) => setWanted({ ...wanted, role })} />
          <FormField label="Expires">
            <Select
              value={String(wanted.expiresInDays ?? '')}
              options={LIFETIMES}
              onChange={(days) => setWanted({ ...wanted, expiresInDays: Number(days) || undefined })}
            />
          </FormField>
        </ConfirmDialog>
      )}
      {key && (
        <ShownOnce
          title={`API key ${key.name}`}
          label="key"
          text={key.key}
          expiresAt={key.expiresAt}
          onClose={create.reset}
        >
          Send it in the header <code className="font-mono text-xs">Authorization: Bearer KEY</code>.
        </ShownOnce>
      )}
    </>
  );
}
