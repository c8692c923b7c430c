import type { ReactNode } from 'react';
import { PipelinesScreen } from '@/components/pipelines/pipelines-screen';

export const metadata = { title: 'Pipelines' };

export default function PipelinesPage(): ReactNode {
  return <PipelinesScreen />;
}
