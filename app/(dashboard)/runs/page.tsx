export { RunsScreen as default } from '@/components/runs/runs-screen';

export const metadata = { title: 'Runs' };
