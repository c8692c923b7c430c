'use client';
import type { ReactNode } from 'react';
import { useApiMutation, useApiQuery, type ItemOf } from '@/components/api/hooks';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { actionsColumn, Table, type Column } from '@/components/ui/table';
import { listInvitations, revokeInvitation } from '@/lib/model/api/access';
import { RemoveButton } from './remove-button';

export function InvitationsCard(): ReactNode {
  const query = useApiQuery(listInvitations, {});
  const revoke = useApiMutation(revokeInvitation);
  const columns: Column<ItemOf<typeof listInvitations>>[] = [
    { header: 'Email', className: 'wrap-anywhere', cell: ({ email }) => email },
    { header: 'Role', cell: ({ role }) => <Badge>{role}</Badge> },
    { header: 'Invited by', wide: true, className: 'text-muted', cell: ({ createdBy }) => createdBy },
    {
      header: 'Expires',
      wide: true,
      className: 'text-muted',
      cell: ({ expiresAt }) => <RelativeTime time={expiresAt} />,
    },
    actionsColumn(({ id, email }) => (
      <RemoveButton
        verb="Revoke"
        subject={`the invitation for ${email}`}
        onConfirm={() => revoke.mutateAsync({ params: { id } })}
      >
        Its link stops working.
      </RemoveButton>
    )),
  ];
  return (
    <Card flush title="Open invitations">
      <QueryState
        query={query}
        empty={<p className="p-4 text-muted">None. An invitation shows here until its link is used.</p>}
      >
        {({ items }) => <Table aria-label="Open invitations" columns={columns} rows={items} rowKey={(row) => row.id} />}
      </QueryState>
    </Card>
  );
}
