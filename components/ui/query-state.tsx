'use client';
import { isPlainObject } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Button } from './button';
import { ErrorNotice } from './error-notice';
import { Skeleton } from './skeleton';

interface QueryStateProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch(): Promise<unknown> };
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
  const retry = (
    <Button size="sm" onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  const failure = query.error ? <ErrorNotice error={query.error} actions={retry} className="in-[section]:m-3" /> : null;
  if (query.data === undefined) return failure ?? loading;
  if (empty && isEmpty(query.data)) return failure ?? empty;
  return (
    <>
      {failure}
      {children(query.data)}
    </>
  );
}
