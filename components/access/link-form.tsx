'use client';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApiMutation, useApiQuery } from '@/components/api/hooks';
import { LinkButton } from '@/components/ui/button';
import { ErrorNotice } from '@/components/ui/error-notice';
import { FormField } from '@/components/ui/form-field';
import { Input } from '@/components/ui/input';
import { Skeleton } from '@/components/ui/skeleton';
import { ROLE_DESCRIPTIONS, type LinkKind } from '@/lib/model/access';
import { inspectLink, redeemLink } from '@/lib/model/api/session';
import type { SingleSignOnOffer } from '@/lib/services/access/single-sign-on';
import { AccessForm } from './access-form';
import { NewPasswordField } from './new-password-field';
import { SingleSignOn } from './single-sign-on';

const WORDS: Record<LinkKind, { title: string; submitLabel: string; description?: string }> = {
  setup: {
    title: 'Create the first admin',
    submitLabel: 'Create admin',
    description: 'This link works once. You can invite others from Settings.',
  },
  invitation: { title: 'Join Indexloom', submitLabel: 'Join' },
  reset: { title: 'Choose a new password', submitLabel: 'Set password', description: 'Your other sessions will end.' },
};

/** The page behind every one-time link. */
export function LinkForm({ offer = {} }: { offer?: SingleSignOnOffer }): ReactNode {
  const token = useSearchParams().get('token') ?? '';
  const { data: link, error } = useApiQuery(inspectLink, { body: { token } }, { staleTime: Infinity });
  const request = useApiMutation(redeemLink, { onSuccess: () => location.replace('/') });

  if (error) {
    return (
      <div className="space-y-4">
        <h1 className="text-base font-semibold">This link does not work</h1>
        <ErrorNotice error={error} />
        <LinkButton className="w-full" href="/sign-in">
          Go to sign in
        </LinkButton>
      </div>
    );
  }
  if (!link) return <Skeleton />;
  return (
    <AccessForm
      description={`You are invited as ${link.role}. ${ROLE_DESCRIPTIONS[link.role]}.`}
      {...WORDS[link.kind]}
      isSecondary={Boolean(offer.url)}
      request={request}
      onSubmit={(value) => request.mutate({ body: { token, email: value('email'), password: value('password') } })}
    >
      <SingleSignOn url={offer.url} label="Join with single sign-on" />
      <FormField label="Email">
        <Input
          name="email"
          type="email"
          autoComplete="username"
          required
          defaultValue={link.email ?? ''}
          readOnly={link.email !== null}
          autoFocus={link.email === null}
          className="read-only:bg-subtle"
        />
      </FormField>
      <NewPasswordField label="Password" name="password" autoFocus={link.email !== null && !offer.url} />
    </AccessForm>
  );
}
