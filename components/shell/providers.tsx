'use client';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { Tooltip } from 'radix-ui';
import { useEffect, useState, type CSSProperties, type ReactNode } from 'react';
import { Toaster } from 'sonner';
import { trackFocus } from '@/components/ui/return-focus';
import { THEME_COOKIE, type Theme } from './theme';
import { ThemeContext } from './theme-choices';

const YEAR_SECONDS = 365 * 24 * 3600;

const TOAST_COLORS = {
  '--normal-bg': 'var(--color-raised)',
  '--normal-border': 'var(--color-line)',
  '--normal-text': 'var(--color-fg)',
  fontFamily: 'inherit',
} as CSSProperties;

function createQueryClient(): QueryClient {
  // A server on this machine answers while the browser is offline, and a failure should show at once.
  const options = { networkMode: 'always', retry: false } as const;
  return new QueryClient({ defaultOptions: { queries: options, mutations: options } });
}

export function Providers({ theme: saved, children }: { theme: Theme; children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  const [theme, setChosen] = useState(saved);
  useEffect(() => trackFocus(), []);

  function setTheme(next: Theme): void {
    document.cookie = `${THEME_COOKIE}=${next}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    document.documentElement.dataset.theme = next;
    setChosen(next);
  }

  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter>
        <ThemeContext value={{ theme, setTheme }}>
          <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
          <Toaster theme={theme} style={TOAST_COLORS} />
        </ThemeContext>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}
