import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();
let count = 0;

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function add(change: number): void {
  count += change;
  listeners.forEach((notify) => notify());
}

/** An effect that lasts while a dialog is open. */
export function countOpenDialog(): () => void {
  add(1);
  return () => add(-1);
}

/** False unless `enabled`, so that a dialog renders again only the components that need to know. */
export function useIsDialogOpen(enabled: boolean): boolean {
  const isOpen = (): boolean => enabled && count > 0;
  return useSyncExternalStore(subscribe, isOpen, isOpen);
}
