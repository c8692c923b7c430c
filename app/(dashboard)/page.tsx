export { OverviewScreen as default } from '@/components/overview/overview-screen';

export const metadata = { title: 'Overview' };
