export { SettingsPage as default } from '@/components/settings/settings-page';

export const metadata = { title: 'Settings' };
