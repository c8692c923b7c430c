import type { Metadata } from 'next';
import { connection } from 'next/server';
import type { ReactNode } from 'react';
import { SignInForm } from '@/components/access/sign-in-form';
import { needsSetup } from '@/lib/services/access/links';
import { webStore } from '@/lib/services/http/web-store';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage(): Promise<ReactNode> {
  await connection();
  return <SignInForm needsSetup={await needsSetup(webStore())} />;
}
