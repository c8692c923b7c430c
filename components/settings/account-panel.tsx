'use client';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { NewPasswordField } from '@/components/access/new-password-field';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { useActor } from '@/components/shell/use-actor';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ErrorNotice } from '@/components/ui/error-notice';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { ROLE_DESCRIPTIONS } from '@/lib/model/access';
import { changePassword, getPasswordStatus } from '@/lib/model/api/session';

const EMPTY = { currentPassword: '', newPassword: '' };

export function AccountPanel(): ReactNode {
  const { name, role } = useActor();
  const password = useApiQuery(getPasswordStatus, {});
  return (
    <>
      <Card title="Your account">
        <p className="flex flex-wrap items-center gap-2 font-medium wrap-anywhere">
          {name} <Badge>{role}</Badge>
        </p>
        <p className="mt-1 text-muted">{ROLE_DESCRIPTIONS[role]}.</p>
      </Card>
      <Card
        title="Password"
        description={password.data?.isSet ? 'Changing it signs you out everywhere else.' : undefined}
      >
        <QueryState query={password}>
          {({ isSet }) =>
            isSet ? (
              <PasswordForm name={name} />
            ) : (
              <p className="text-muted">
                You have none, since you joined by single sign-on. If you need one, ask an admin for a reset link.
              </p>
            )
          }
        </QueryState>
      </Card>
    </>
  );
}

function PasswordForm({ name }: { name: string }): ReactNode {
  const [body, setBody] = useState(EMPTY);
  const change = useApiMutation(changePassword, {
    onSuccess() {
      setBody(EMPTY);
      toast.success('Changed your password');
    },
  });
  return (
    <form
      className="max-w-sm space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        change.mutate({ body });
      }}
    >
      <input hidden readOnly autoComplete="username" value={name} />
      <FormField label="Current password">
        <Input
          type="password"
          autoComplete="current-password"
          required
          value={body.currentPassword}
          onChange={(event) => setBody({ ...body, currentPassword: event.target.value })}
        />
      </FormField>
      <NewPasswordField
        label="New password"
        value={body.newPassword}
        onChange={(event) => setBody({ ...body, newPassword: event.target.value })}
      />
      {change.error && <ErrorNotice error={change.error} />}
      <Button type="submit" loading={change.isPending}>
        Change password
      </Button>
    </form>
  );
}
