'use client';
import { createContext, useContext } from 'react';
import type { Theme } from './theme';

interface ThemeChoice {
  theme: Theme;
  setTheme(theme: Theme): void;
}

export const ThemeContext = createContext<ThemeChoice>({ theme: 'system', setTheme: () => undefined });

export function useTheme(): ThemeChoice {
  return useContext(ThemeContext);
}
