export { LinkForm as default } from '@/components/access/link-form';

export const metadata = { title: 'Join' };
