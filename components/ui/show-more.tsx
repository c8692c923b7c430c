import type { ReactNode } from 'react';
import { Button } from './button';

export interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

interface ShowMoreProps {
  query: Pages;
  label?: string;
}

/** The foot of a list that has more to show. */
export function ShowMore({ query, label = 'Show more' }: ShowMoreProps): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <div className="flex justify-center border-t p-1.5">
      <Button variant="ghost" size="sm" loading={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        {label}
      </Button>
    </div>
  );
}
