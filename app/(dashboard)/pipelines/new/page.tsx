export { NewPipelineScreen as default } from '@/components/new-pipeline/new-pipeline-screen';

export const metadata = { title: 'New pipeline' };
