import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { RunScreen } from '@/components/runs/run-screen';
import { getRun } from '@/lib/model/api/runs';

type RunPageProps = { params: Promise<{ id: string }> };

export async function generateMetadata({ params }: RunPageProps): Promise<Metadata> {
  return { title: `Run #${(await params).id}` };
}

export default async function RunPage({ params }: RunPageProps): Promise<ReactNode> {
  const { id } = getRun.params.safeParse(await params).data ?? notFound();
  return <RunScreen id={id} />;
}
