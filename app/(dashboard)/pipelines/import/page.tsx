export { ImportPage as default } from '@/components/files/import-page';

export const metadata = { title: 'Import' };
