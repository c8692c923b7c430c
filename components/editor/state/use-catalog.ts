import { useQueries, useQuery, useQueryClient, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { delay, uniqBy } from 'es-toolkit';
import { useCallback } from 'react';
import { callApi } from '@/components/api/call-api';
import { apiKey, useApiQuery } from '@/components/api/hooks';
import { describeQuery, getTable, listTables, type TableDetails } from '@/lib/model/api/catalog';
import type { TableSummary } from '@/lib/model/catalog';
import { tableOf, type TableName } from '@/lib/model/definition/relation';
import { tableId } from '@/lib/model/suggestions/table-names';
import { useEditor } from './editor-context';

/** Short, so that a migration run in another window shows on coming back. */
const staleTime = 10_000;
/** Each keystroke in a query makes another one, and only the last is worth describing. */
const TYPING_PAUSE_MS = 300;

/** Undefined for a viewer, and where the source names no stored connection. */
export function useSourceId(): string | undefined {
  const { pipeline, connections, readOnly } = useEditor();
  return readOnly ? undefined : connections.find(({ name }) => name === pipeline.source)?.id;
}

export function useTables(): UseQueryResult<{ items: TableSummary[] }> {
  const id = useSourceId();
  return useApiQuery(listTables, { params: { id: id ?? '' } }, { enabled: id !== undefined, staleTime });
}

export function tableQuery(id: string | undefined, name: TableName): UseQueryOptions<TableDetails> {
  const params = { id: id ?? '' };
  const options = { staleTime, enabled: id !== undefined };
  if (name.query === undefined) {
    const values = { params, query: tableOf(name) };
    return { ...options, queryKey: apiKey(getTable, values), queryFn: () => callApi(getTable, values) };
  }
  const values = { params, body: { sql: name.query } };
  async function queryFn({ signal }: { signal: AbortSignal }): Promise<TableDetails> {
    await delay(TYPING_PAUSE_MS, { signal });
    return callApi(describeQuery, values, signal);
  }
  return { ...options, queryKey: apiKey(describeQuery, values), queryFn };
}

export function useTable(name: TableName): UseQueryResult<TableDetails> {
  return useQuery(tableQuery(useSourceId(), name));
}

function loaded(results: UseQueryResult<TableDetails>[]): TableDetails[] {
  return results.flatMap(({ data }) => data ?? []);
}

/** Those that have been read so far. It is the same list until another arrives. */
export function useTablesNamed(names: TableName[]): TableDetails[] {
  const id = useSourceId();
  return useQueries({ queries: uniqBy(names, tableId).map((name) => tableQuery(id, name)), combine: loaded });
}

/** For an edit that needs a table which is not on the screen yet. */
export function useLoadTable(): (name: TableName) => Promise<TableDetails> {
  const client = useQueryClient();
  const id = useSourceId();
  return useCallback((name) => client.ensureQueryData(tableQuery(id, name)), [client, id]);
}
