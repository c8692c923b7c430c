'use client';
import type { ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { signIn } from '@/lib/model/api/session';
import { AccessForm } from './access-form';

/** Goes back to the page that asked for a sign-in, provided that it is one of ours. */
function goOn(): void {
  const next = new URLSearchParams(location.search).get('next') ?? '/';
  const url = URL.canParse(next, location.origin) ? new URL(next, location.origin) : undefined;
  location.replace(url?.href.startsWith(`${location.origin}/`) ? url.href : '/');
}

export function SignInForm({ needsSetup }: { needsSetup: boolean }): ReactNode {
  const request = useApiMutation(signIn, { onSuccess: goOn });
  if (needsSetup) {
    return (
      <div className="space-y-4">
        <h1 className="text-base font-semibold">Indexloom has no users yet</h1>
        <Notice title="Open the setup link">
          <p>It was printed where Indexloom was started, and creates the first admin. Each start prints a new one.</p>
        </Notice>
      </div>
    );
  }
  return (
    <>
      <AccessForm
        title="Sign in"
        submitLabel="Sign in"
        request={request}
        onSubmit={(value) => request.mutate({ body: { email: value('email'), password: value('password') } })}
      >
        <FormField label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus />
        </FormField>
        <FormField label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </FormField>
      </AccessForm>
      <p className="mt-4 text-xs text-muted">
        Lost your password? Ask an admin for a reset link, or run{' '}
        <code className="font-mono whitespace-nowrap">indexloom reset-password</code> on the server.
      </p>
    </>
  );
}
