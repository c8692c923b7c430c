import { Activity, Gauge, Plug, Settings, Workflow } from 'lucide-react';

export const SECTIONS = [
  { href: '/', label: 'Overview', icon: Gauge },
  { href: '/pipelines', label: 'Pipelines', icon: Workflow },
  { href: '/runs', label: 'Runs', icon: Activity },
  { href: '/connections', label: 'Connections', icon: Plug },
  { href: '/settings', label: 'Settings', icon: Settings },
];
