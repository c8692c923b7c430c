import { LoaderCircle, Plus } from 'lucide-react';
import Link from 'next/link';
import { Slot } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { Tooltip } from './tooltip';

const VARIANTS = {
  primary: 'bg-primary text-on-primary shadow-card hover:bg-primary/90',
  secondary: 'border border-line-strong bg-surface shadow-card hover:bg-subtle',
  ghost: 'text-muted hover:bg-hover hover:text-fg',
  danger: 'border border-danger/30 bg-danger-soft text-danger hover:border-danger',
};

const SIZES = { sm: 'h-7 px-2 text-xs [&_svg]:size-3.5', md: 'h-8 px-3 [&_svg]:size-4' };

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** Shows a spinner and takes no clicks. */
  loading?: boolean;
  /** Styles the only child, such as a link, as a button. */
  asChild?: boolean;
}

export function Button({ variant = 'secondary', size = 'md', loading, asChild, ...props }: ButtonProps): ReactNode {
  const className = cn(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap',
    'disabled:pointer-events-none disabled:opacity-50 [&_svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
    loading && '[&>svg:not(:first-child)]:hidden',
    props.className,
  );
  if (asChild) return <Slot.Root {...props} className={className} />;
  return (
    <button type="button" {...props} className={className} disabled={props.disabled || loading}>
      {loading && <LoaderCircle className="animate-spin" />}
      {props.children}
    </button>
  );
}

/** A button that holds only an icon. The label is its name and its tooltip. */
export function IconButton({ label, className, ...props }: ButtonProps & { label: string }): ReactNode {
  return (
    <Tooltip content={label}>
      <Button variant="ghost" aria-label={label} {...props} className={cn('aspect-square px-0', className)} />
    </Tooltip>
  );
}

export function AddButton({ size = 'sm', children, ...props }: ButtonProps): ReactNode {
  return (
    <Button size={size} {...props}>
      <Plus /> {children}
    </Button>
  );
}

/** A link to a page of the dashboard, styled as a button. */
export function LinkButton({ href, children, ...props }: ButtonProps & { href: string }): ReactNode {
  return (
    <Button asChild {...props}>
      <Link href={href}>{children}</Link>
    </Button>
  );
}
