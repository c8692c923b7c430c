import { Compass } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export default function NotFound(): ReactNode {
  const home = (
    <Button asChild>
      <Link href="/">Go to the Overview</Link>
    </Button>
  );
  return (
    <main className="grid h-dvh place-items-center">
      <EmptyState icon={<Compass />} title="There is no page here" action={home}>
        The address may be mistyped, or what it named may have been deleted.
      </EmptyState>
    </main>
  );
}
