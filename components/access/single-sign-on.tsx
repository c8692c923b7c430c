'use client';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { ErrorNotice } from '@/components/ui/error-notice';
import type { SingleSignOnOffer } from '@/lib/services/access/single-sign-on';

/** After these, the provider would answer with the same account again unless it is told to ask. */
const REFUSED_ACCOUNT = ['not_invited', 'address_unverified'];

/** The way to the provider, and why the last attempt failed. It stands above the fields for a password. */
export function SingleSignOn({ url, problem, label }: SingleSignOnOffer & { label: string }): ReactNode {
  const next = useSearchParams().get('next');
  const query = new URLSearchParams({
    ...(next && { next }),
    ...(problem && REFUSED_ACCOUNT.includes(problem.code) && { prompt: 'login' }),
  });
  return (
    <>
      {problem && <ErrorNotice error={problem} />}
      {url && (
        <>
          <Button asChild variant="primary" className="w-full">
            <a href={`${url}?${query}`}>{label}</a>
          </Button>
          <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
            or with a password
          </p>
        </>
      )}
    </>
  );
}
