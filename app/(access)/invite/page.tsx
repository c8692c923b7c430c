import type { Metadata } from 'next';
import { connection } from 'next/server';
import type { ReactNode } from 'react';
import { LinkForm } from '@/components/access/link-form';
import { offerSingleSignOn } from '@/lib/services/access/single-sign-on';
import { webStore } from '@/lib/services/http/web-store';

export const metadata: Metadata = { title: 'Join' };

export default async function InvitePage(): Promise<ReactNode> {
  await connection();
  return <LinkForm offer={offerSingleSignOn(webStore())} />;
}
