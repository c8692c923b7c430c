import { createSerializer, parseAsNativeArrayOf, parseAsString } from 'nuqs';

/** The search box and the trace share the choice of an index, by one of its entries. */
export const INDEX_PARAMS = { destination: parseAsString, entry: parseAsString };
export const TRACE_PARAMS = { ...INDEX_PARAMS, key: parseAsNativeArrayOf(parseAsString) };

const serialize = createSerializer({ tab: parseAsString, ...TRACE_PARAMS });

export function traceHref(
  pipelineId: string,
  { destination, entry, key }: { destination: string; entry: string; key: string[] },
): string {
  return serialize(`/pipelines/${pipelineId}`, { tab: 'trace', destination, entry, key });
}
