import type { ReactNode } from 'react';
import { Shell } from '@/components/shell/shell';
import { requireUser } from '@/lib/services/http/require-user';

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return <Shell actor={await requireUser()}>{children}</Shell>;
}
