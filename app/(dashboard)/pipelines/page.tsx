export { PipelinesScreen as default } from '@/components/pipelines/pipelines-screen';

export const metadata = { title: 'Pipelines' };
