import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { ReleaseScreen } from '@/components/releases/release-screen';
import { uuidParams } from '@/lib/model/api/endpoint';

export const metadata = { title: 'Release' };

export default async function ReleasePage({ params }: { params: Promise<unknown> }): Promise<ReactNode> {
  const { id } = uuidParams.safeParse(await params).data ?? notFound();
  return <ReleaseScreen id={id} />;
}
