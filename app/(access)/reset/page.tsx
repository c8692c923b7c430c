import type { ReactNode } from 'react';
import { LinkForm } from '@/components/access/link-form';

export const metadata = { title: 'Reset your password' };

export default function ResetPage(): ReactNode {
  return <LinkForm />;
}
