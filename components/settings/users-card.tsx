'use client';
import { pick } from 'es-toolkit';
import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { useApiMutation, useApiQuery, type ItemOf } from '@/components/api/hooks';
import { useActor } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { AddButton, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/relative-time';
import { Select } from '@/components/ui/select';
import { actionsColumn, Table, type Column } from '@/components/ui/table';
import { toastError } from '@/components/ui/toast-error';
import { ROLES, type Role } from '@/lib/model/access';
import * as api from '@/lib/model/api/access';
import { MadeKeys, RemoveButton } from './remove-button';
import { RoleField } from './role-field';
import { ShownOnce } from './shown-once';

type User = ItemOf<typeof api.listUsers>;

export function UsersCard(): ReactNode {
  const actor = useActor();
  const query = useApiQuery(api.listUsers, {});
  const remove = useApiMutation(api.removeUser);
  const reset = useApiMutation(api.createResetLink, { onError: toastError });
  const changeRole = useApiMutation(api.changeRole, {
    onSuccess({ email, role }) {
      toast.success(`${email} now has the ${role} role`);
    },
  });
  const [demotion, setDemotion] = useState<{ id: string; email: string; role: Role; keepKeys: boolean }>();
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
          onChange={(next) =>
            role === 'admin'
              ? setDemotion({ id, email, role: next, keepKeys: false })
              : changeRole.mutate({ params: { id }, body: { role: next } }, { onError: toastError })
          }
        />
      ),
    },
    { header: 'Joined', wide: true, cell: ({ createdAt }) => <RelativeTime time={createdAt} className="text-muted" /> },
    actionsColumn(({ id, email }) => (
      <div className="flex justify-end gap-1">
        <IconButton
          size="sm"
          label={`Reset the password of ${email}`}
          disabled={reset.isPending}
          // The second click of a double click would replace the link that the first is about to show.
          onClick={({ detail }) => detail < 2 && reset.mutate({ params: { id } })}
        >
          <KeyRound />
        </IconButton>
        <RemoveButton
          verb="Remove"
          subject={email}
          makerId={id}
          onConfirm={(query) => remove.mutateAsync({ params: { id }, query })}
        >
          They are signed out at once, and the links that they made stop working. Their pipelines stay.
        </RemoveButton>
      </div>
    )),
  ];

  return (
    <Card flush title="Users" description="Nobody can sign up: people join by invitation." actions={<InviteButton />}>
      <QueryState query={query}>
        {({ items }) => <Table aria-label="Users" columns={columns} rows={items} rowKey={(user) => user.id} />}
      </QueryState>
      {demotion && (
        <ConfirmDialog
          danger
          title={`Give ${demotion.email} the ${demotion.role} role?`}
          confirmLabel="Change role"
          onConfirm={() =>
            changeRole.mutateAsync({ params: { id: demotion.id }, body: pick(demotion, ['role', 'keepKeys']) })
          }
          onClose={() => setDemotion(undefined)}
        >
          <p>They are no longer an admin, and the links that they made stop working.</p>
          <MadeKeys
            makerId={demotion.id}
            keepKeys={demotion.keepKeys}
            onChange={(keepKeys) => setDemotion({ ...demotion, keepKeys })}
          />
        </ConfirmDialog>
      )}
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

function InviteButton(): ReactNode {
  const [body, setBody] = useState<{ email: string; role: Role }>();
  const invite = useApiMutation(api.inviteUser);
  return (
    <>
      <AddButton onClick={() => setBody({ email: '', role: 'editor' })}>Invite</AddButton>
      {body && (
        <ConfirmDialog
          title="Invite someone"
          confirmLabel="Create link"
          onConfirm={() => invite.mutateAsync({ body })}
          onClose={() => setBody(undefined)}
        >
          <FormField label="Email">
            <Input
              type="email"
              required
              value={body.email}
              onChange={(event) => setBody({ ...body, email: event.target.value })}
            />
          </FormField>
          <RoleField role={body.role} onChange={(role) => setBody({ ...body, role })} />
        </ConfirmDialog>
      )}
      {invite.data && !body && (
        <ShownOnce
          title={`Invitation for ${invite.variables.body.email}`}
          label="link"
          text={invite.data.url}
          expiresAt={invite.data.expiresAt}
          onClose={invite.reset}
        >
          Indexloom sends no email, so pass it on yourself. It works once.
        </ShownOnce>
      )}
    </>
  );
}
