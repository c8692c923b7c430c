import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { PipelineScreen } from '@/components/pipelines/pipeline-screen';
import { uuidParams } from '@/lib/model/api/endpoint';

export const metadata = { title: 'Pipeline' };

export default async function PipelinePage({ params }: { params: Promise<unknown> }): Promise<ReactNode> {
  const { id } = uuidParams.safeParse(await params).data ?? notFound();
  return <PipelineScreen id={id} />;
}
