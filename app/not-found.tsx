import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { LinkButton } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export default function NotFound(): ReactNode {
  const home = <LinkButton href="/">Go to the Overview</LinkButton>;
  return (
    <main className="grid h-dvh place-items-center">
      <EmptyState icon={<Compass />} title="There is no page here" action={home}>
        The address may be mistyped, or what it named may have been deleted.
      </EmptyState>
    </main>
  );
}
