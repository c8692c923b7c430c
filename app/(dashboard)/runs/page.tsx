import type { ReactNode } from 'react';
import { RunsScreen } from '@/components/runs/runs-screen';

export const metadata = { title: 'Runs' };

export default function RunsPage(): ReactNode {
  return <RunsScreen />;
}
