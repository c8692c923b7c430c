import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { cn } from './cn';

interface PageHeaderProps {
  title: ReactNode;
  /** The pages above this one. */
  breadcrumbs?: { label: ReactNode; href: string }[];
  /** Badges and the like, beside the title. */
  meta?: ReactNode;
  actions?: ReactNode;
}

/** The bar at the top of every page. A page that fills the window uses it without `Page`. */
export function PageHeader({ title, breadcrumbs = [], meta, actions }: PageHeaderProps): ReactNode {
  return (
    <header className="flex min-h-13 shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b bg-surface px-4 py-2 md:px-6">
      <div className="flex min-w-0 items-center gap-1.5 text-[0.875rem]">
        {breadcrumbs.length > 0 && (
          <nav aria-label="Breadcrumbs" className="flex min-w-0 items-center gap-1.5 text-muted">
            {breadcrumbs.map(({ label, href }) => (
              <span key={href} className="flex min-w-0 items-center gap-1.5">
                <Link href={href} className="truncate hover:text-fg">
                  {label}
                </Link>
                <ChevronRight className="size-3.5 shrink-0" />
              </span>
            ))}
          </nav>
        )}
        <h1 className="truncate font-semibold">{title}</h1>
      </div>
      {meta && <div className="flex flex-wrap items-center gap-2 text-xs text-muted">{meta}</div>}
      {actions && <div className="ml-auto flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

type PageProps = PageHeaderProps & { narrow?: boolean; children: ReactNode };

/** A header above a scrolling column of content. */
export function Page({ narrow, children, ...header }: PageProps): ReactNode {
  return (
    <>
      <PageHeader {...header} />
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className={cn('mx-auto flex flex-col gap-4 p-4 md:p-6', narrow ? 'max-w-3xl' : 'max-w-7xl')}>
          {children}
        </div>
      </div>
    </>
  );
}
