import { Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Theme } from './theme';

export const THEME_CHOICES: { theme: Theme; label: string; icon: ReactNode }[] = [
  { theme: 'light', label: 'Light theme', icon: <Sun /> },
  { theme: 'dark', label: 'Dark theme', icon: <Moon /> },
  { theme: 'system', label: 'System theme', icon: <Monitor /> },
];
