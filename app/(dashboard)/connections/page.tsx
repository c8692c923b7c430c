export { ConnectionsPage as default } from '@/components/connections/connections-page';

export const metadata = { title: 'Connections' };
