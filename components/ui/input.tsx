'use client';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './form-field';

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input spellCheck={false} {...useFieldControl()} {...props} className={cn('control h-8', className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  const control = useFieldControl();
  return <textarea spellCheck={false} rows={4} {...control} {...props} className={cn('control py-1.5', className)} />;
}
