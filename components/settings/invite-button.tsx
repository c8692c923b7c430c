'use client';
import { useState, type ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { AddButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import type { Role } from '@/lib/model/access';
import { inviteUser } from '@/lib/model/api/access';
import { RoleField } from './role-field';
import { ShownOnce } from './shown-once';

export function InviteButton(): ReactNode {
  const [body, setBody] = useState<{ email: string; role: Role }>();
  const invite = useApiMutation(inviteUser);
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
