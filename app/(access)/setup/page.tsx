import type { ReactNode } from 'react';
import { LinkForm } from '@/components/access/link-form';

export const metadata = { title: 'Set up' };

export default function SetupPage(): ReactNode {
  return <LinkForm />;
}
