'use client';
import { KeyRound } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { useActor } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Select } from '@/components/ui/select';
import { Table, type Column } from '@/components/ui/table';
import { toastError } from '@/components/ui/toast-error';
import { ROLES } from '@/lib/model/access';
import * as api from '@/lib/model/api/access';
import type { Reply } from '@/lib/model/api/endpoint';
import { InviteButton } from './invite-button';
import { RemoveButton } from './remove-button';
import { ShownOnce } from './shown-once';

type User = Reply<typeof api.changeRole>;

export function UsersCard(): ReactNode {
  const router = useRouter();
  const actor = useActor();
  const query = useApiQuery(api.listUsers, {});
  const remove = useApiMutation(api.removeUser);
  const reset = useApiMutation(api.createResetLink, { onError: toastError });
  const changeRole = useApiMutation(api.changeRole, {
    onError: toastError,
    onSuccess({ id, email, role }) {
      toast.success(`${email} now has the ${role} role`);
      if (id === actor.id) router.refresh();
    },
  });
  const resetFor = query.data?.items.find(({ id }) => id === reset.variables?.params.id);

  const columns: Column<User>[] = [
    {
      header: 'Email',
      className: 'wrap-anywhere',
      cell: ({ id, email }) => (
        <>
          <span className="mr-1 font-medium">
            {email.split('@')[0]}
            <wbr />@{email.split('@').slice(1).join('@')}
          </span>{' '}
          {id === actor.id && <Badge>you</Badge>}
        </>
      ),
    },
    {
      header: 'Role',
      cell: ({ id, email, role }) => (
        <Select
          aria-label={`Role of ${email}`}
          className="h-7 w-24"
          value={role}
          options={ROLES}
          onChange={(role) => changeRole.mutate({ params: { id }, body: { role } })}
        />
      ),
    },
    { header: 'Joined', wide: true, cell: ({ createdAt }) => <RelativeTime time={createdAt} className="text-muted" /> },
    {
      header: 'Actions',
      hideHeader: true,
      cell: ({ id, email }) => (
        <div className="flex justify-end gap-1">
          <IconButton
            size="sm"
            label={`Reset the password of ${email}`}
            onClick={() => reset.mutate({ params: { id } })}
          >
            <KeyRound />
          </IconButton>
          <RemoveButton verb="Remove" subject={email} onConfirm={() => remove.mutateAsync({ params: { id } })}>
            They are signed out at once, and the links that they made stop working. Their pipelines and the API keys
            that they created stay.
          </RemoveButton>
        </div>
      ),
    },
  ];

  return (
    <Card flush title="Users" description="Nobody can sign up: people join by invitation." actions={<InviteButton />}>
      <QueryState query={query}>
        {({ items }) => <Table aria-label="Users" columns={columns} rows={items} rowKey={(user) => user.id} />}
      </QueryState>
      {reset.data && (
        <ShownOnce
          title={`Reset link for ${resetFor?.email}`}
          label="link"
          text={reset.data.url}
          expiresAt={reset.data.expiresAt}
          onClose={reset.reset}
        >
          Whoever opens it chooses the new password. The old one works until then.
        </ShownOnce>
      )}
    </Card>
  );
}
