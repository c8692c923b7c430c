import { useVirtualizer } from '@tanstack/react-virtual';
import { union } from 'es-toolkit';
import { useState } from 'react';

/** The height of a row: `h-7`. */
export const ROW_REM = 1.75;

/** The positions of the rows to draw in a scrolling frame: those in view or near it, and those that are `pinned`. */
export function useRowsInView(frame: HTMLElement | null, count: number, pinned: number[] = []): number[] {
  const [rowPx] = useState(() => ROW_REM * parseFloat(getComputedStyle(document.documentElement).fontSize));
  // eslint-disable-next-line react-hooks/incompatible-library -- only plain numbers leave this hook
  const rows = useVirtualizer({ count, getScrollElement: () => frame, estimateSize: () => rowPx, overscan: 8 });
  const inView = rows.getVirtualItems().map(({ index }) => index);
  return union(inView, pinned)
    .filter((position) => position >= 0 && position < count)
    .sort((one, other) => one - other);
}
