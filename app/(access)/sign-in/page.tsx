import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { SignInForm } from '@/components/access/sign-in-form';
import { needsSetup } from '@/lib/services/access/links';
import { offerSingleSignOn } from '@/lib/services/access/single-sign-on';
import { webStore } from '@/lib/services/http/web-store';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ refusal?: string }>;
}): Promise<ReactNode> {
  const { refusal } = await searchParams;
  const store = webStore();
  return <SignInForm needsSetup={await needsSetup(store)} offer={offerSingleSignOn(store, refusal)} />;
}
