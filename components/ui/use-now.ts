'use client';
import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) timer = setInterval(() => listeners.forEach((notify) => notify()), 1000);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

function thisSecond(): number {
  return Math.ceil(Date.now() / 1000) * 1000;
}

/** The time in milliseconds, moving once a second. All callers share one timer. */
export function useNow(): number {
  return useSyncExternalStore(subscribe, thisSecond, thisSecond);
}
