'use client';
import { Braces, Check, LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiMutation } from '@/components/api/hooks';
import { cn } from '@/components/ui/cn';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { toastError } from '@/components/ui/toast-error';
import { API_ROOT } from '@/lib/model/api/endpoint';
import { signOut } from '@/lib/model/api/session';
import { THEME_CHOICES, useTheme } from './theme-choices';
import { useActor } from './use-actor';

export function UserMenu({ wordsClassName }: { wordsClassName: string }): ReactNode {
  const { name, role } = useActor();
  const { theme: chosen, setTheme } = useTheme();
  // A whole new page, so that nothing this user fetched stays in memory.
  const leave = useApiMutation(signOut, {
    refresh: false,
    onSuccess: () => location.assign('/sign-in'),
    onError: toastError,
  });

  const trigger = (
    <button type="button" className="flex h-10 items-center gap-2 rounded-md px-1.5 text-left hover:bg-subtle">
      <span className="sr-only">Account:</span>
      <span
        aria-hidden
        className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
      >
        {[...name][0]}
      </span>
      <span className={cn('min-w-0 text-xs', wordsClassName)}>
        <span className="block truncate font-medium">{name}</span>
        <span className="block text-muted capitalize">{role}</span>
      </span>
    </button>
  );
  return (
    <Menu trigger={trigger} align="start" className="w-48">
      {THEME_CHOICES.map(({ theme, label, icon }) => (
        <MenuItem
          key={theme}
          role="menuitemradio"
          aria-checked={theme === chosen}
          icon={icon}
          onSelect={() => setTheme(theme)}
        >
          {label}
          {theme === chosen && <Check className="float-right mt-0.5 text-accent" />}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem asChild>
        <a href={`${API_ROOT}/openapi.json`}>
          <Braces className="text-muted" /> OpenAPI document
        </a>
      </MenuItem>
      <MenuItem icon={<LogOut />} onSelect={() => leave.mutate({})}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
