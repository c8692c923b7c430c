'use client';
import { Search } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import type { Actor } from '@/lib/model/access';
import { CommandPalette } from './command-palette';
import { Logo } from './logo';
import { SECTIONS } from './sections';
import { ActorContext } from './use-actor';
import { useCurrentActor } from './use-current-actor';
import { UserMenu } from './user-menu';

/** Words go from the rail when it is narrow: on a tablet, and in the editor, which needs the width. */
const WORDS = 'md:@max-[8rem]:sr-only';

const never = () => () => undefined;
const shortcutHere = (): string => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘K' : 'Ctrl K');

export function Shell({ actor: rendered, children }: { actor: Actor; children: ReactNode }): ReactNode {
  const actor = useCurrentActor(rendered);
  const path = usePathname();
  const [searching, setSearching] = useState(false);
  const shortcut = useSyncExternalStore(never, shortcutHere, () => '');

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setSearching((open) => !open);
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <ActorContext value={actor}>
      <a href="#main" className="floating fixed top-2 left-2 px-3 py-2 not-focus:sr-only">
        Skip to content
      </a>
      <div className="flex h-dvh flex-col max-md:pb-14 md:flex-row">
        <aside
          className={cn(
            'flex shrink-0 items-center gap-2 px-2 max-md:h-12 max-md:border-b md:@container md:w-13 md:flex-col md:items-stretch md:border-r md:pb-2',
            !path.endsWith('/edit') && 'lg:w-52',
          )}
        >
          <Link href="/" className="flex h-11 items-center rounded-md px-1.5 max-md:mr-auto md:mt-1">
            <Logo nameClassName={WORDS} />
          </Link>
          <button
            type="button"
            onClick={() => setSearching(true)}
            className="flex h-8 items-center gap-2 rounded-md border bg-surface px-2 text-muted shadow-card hover:text-fg"
          >
            <Search className="size-4 shrink-0" />
            <span className={cn('max-md:sr-only', WORDS)}>Go to…</span>
            <kbd className="ml-auto font-sans text-xs max-md:hidden md:@max-[8rem]:hidden">{shortcut}</kbd>
          </button>
          <nav
            aria-label="Main"
            className="inset-x-0 bottom-0 z-40 flex max-md:fixed max-md:h-14 max-md:border-t max-md:bg-surface md:flex-1 md:flex-col md:gap-0.5"
          >
            {SECTIONS.map(({ href, label, icon: Icon }) => (
              <Link
                key={href}
                href={href}
                title={label}
                aria-current={path === href || path.startsWith(`${href}/`) ? 'page' : undefined}
                className={cn(
                  'flex items-center font-medium text-muted hover:text-fg aria-[current]:text-fg aria-[current]:[&_svg]:text-accent',
                  'max-md:flex-1 max-md:flex-col max-md:justify-center max-md:text-[0.6875rem]',
                  'md:h-8 md:gap-2 md:rounded-md md:px-2.25 md:hover:bg-subtle md:aria-[current]:bg-hover',
                )}
              >
                <Icon className="size-4 shrink-0" />
                <span className={WORDS}>{label}</span>
              </Link>
            ))}
          </nav>
          <UserMenu wordsClassName={cn('max-md:sr-only', WORDS)} />
        </aside>
        <main id="main" className="flex min-h-0 min-w-0 flex-1 flex-col">
          {children}
        </main>
      </div>
      {searching && <CommandPalette onClose={() => setSearching(false)} />}
    </ActorContext>
  );
}
