'use client';

import { Monitor, Moon, Sun } from 'lucide-react';
import { createContext, useContext, type ReactNode } from 'react';
import type { Theme } from './theme';

export const THEME_CHOICES: { theme: Theme; label: string; icon: ReactNode }[] = [
  { theme: 'light', label: 'Light theme', icon: <Sun /> },
  { theme: 'dark', label: 'Dark theme', icon: <Moon /> },
  { theme: 'system', label: 'System theme', icon: <Monitor /> },
];

interface ThemeChoice {
  theme: Theme;
  setTheme(theme: Theme): void;
}

export const ThemeContext = createContext<ThemeChoice>({ theme: 'system', setTheme: () => undefined });

export function useTheme(): ThemeChoice {
  return useContext(ThemeContext);
}
