'use client';
import type { ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { pageAfterSignIn } from '@/lib/model/access';
import { signIn } from '@/lib/model/api/session';
import type { SingleSignOnOffer } from '@/lib/services/access/single-sign-on';
import { AccessForm } from './access-form';
import { SingleSignOn } from './single-sign-on';

function goOn(): void {
  location.replace(pageAfterSignIn(new URLSearchParams(location.search).get('next'), location.origin));
}

export function SignInForm({ needsSetup, offer }: { needsSetup: boolean; offer: SingleSignOnOffer }): ReactNode {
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
        isSecondary={Boolean(offer.url)}
        request={request}
        onSubmit={(value) => request.mutate({ body: { email: value('email'), password: value('password') } })}
      >
        <SingleSignOn {...offer} label="Continue with single sign-on" />
        <FormField label="Email">
          <Input name="email" type="email" autoComplete="username" required autoFocus={!offer.url} />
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
