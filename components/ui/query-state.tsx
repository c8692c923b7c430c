'use client';
import { isPlainObject } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Button } from './button';
import { ErrorNotice } from './error-notice';
import { ShowMore, type Pages } from './show-more';
import { Skeleton } from './skeleton';

interface Query<Data> {
  data: Data | undefined;
  error: unknown;
  refetch(): Promise<unknown>;
}

/** Says that a query has failed, and offers to try again. Used alone where a screen can go on without the answer. */
export function QueryError({ query }: { query: Query<unknown> }): ReactNode {
  if (!query.error) return null;
  const retry = (
    <Button size="sm" onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  return <ErrorNotice error={query.error} actions={retry} className="in-[section]:m-3" />;
}

interface QueryStateProps<Data> {
  query: Query<Data>;
  /** Shown for an empty array, for a reply whose `items` are empty, or when `isEmpty` says so. */
  empty?: ReactNode;
  isEmpty?(data: Data): boolean;
  loading?: ReactNode;
  children(data: Data): ReactNode;
}

function isEmptyList(data: unknown): boolean {
  const list = isPlainObject(data) ? data.items : data;
  return Array.isArray(list) && list.length === 0;
}

/** A query's loading, empty and error states. When a refresh fails, the error stands above the last answer. */
export function QueryState<Data>(props: QueryStateProps<Data>): ReactNode {
  const { query, empty, isEmpty = isEmptyList, loading = <Skeleton />, children } = props;
  const failure = query.error ? <QueryError query={query} /> : null;
  if (query.data === undefined) return failure ?? loading;
  if (empty && isEmpty(query.data)) return failure ?? empty;
  return (
    <>
      {failure}
      {children(query.data)}
    </>
  );
}

interface QueryListProps<Item> {
  query: Query<{ items: Item[] }> | (Query<Item[]> & Pages);
  empty?: ReactNode;
  as?: 'ul' | 'ol';
  className?: string;
  /** The words of the button that reads the next page. */
  moreLabel?: string;
  /** Draws one `<li>`, with its key. */
  children(item: Item, position: number): ReactNode;
}

/** A query's items as a list, with its states and, where it comes in pages, a button for more. */
export function QueryList<Item>(props: QueryListProps<Item>): ReactNode {
  const { query, empty, as: List = 'ul', className = 'divide-y', moreLabel, children } = props;
  return (
    <>
      <QueryState<Item[] | { items: Item[] }> query={query} empty={empty}>
        {(data) => <List className={className}>{(Array.isArray(data) ? data : data.items).map(children)}</List>}
      </QueryState>
      {'hasNextPage' in query && <ShowMore query={query} label={moreLabel} />}
    </>
  );
}
