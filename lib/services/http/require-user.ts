import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import type { Actor } from '@/lib/model/access';
import { identify } from '../access/identify';
import { webStore } from './web-store';

/** For a page or a layout: the signed-in user. Anyone else is sent to sign in, and then back. */
export async function requireUser(): Promise<Actor> {
  const requestHeaders = await headers();
  const actor = await identify(webStore(), requestHeaders);
  const next = requestHeaders.get('x-page') ?? '/';
  return actor ?? redirect(next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`);
}
