import type { ReactNode } from 'react';
import { NewPipelineScreen } from '@/components/new-pipeline/new-pipeline-screen';

export const metadata = { title: 'New pipeline' };

export default function NewPipelinePage(): ReactNode {
  return <NewPipelineScreen />;
}
