import { attempt } from 'es-toolkit';
import { useState } from 'react';
import { z } from 'zod';

/** A list that this browser remembers, where it is allowed to. */
export function useStoredList(key: string): [string[], (item: string) => void] {
  const [items, setItems] = useState(
    () => attempt(() => z.array(z.string()).parse(JSON.parse(localStorage.getItem(key) ?? '')))[1] ?? [],
  );
  function add(item: string): void {
    setItems([...items, item]);
    attempt(() => localStorage.setItem(key, JSON.stringify([...items, item])));
  }
  return [items, add];
}
