import { canSort, hasRange } from '@/lib/destinations/search-parts';
import type { Reply } from '@/lib/model/api/endpoint';
import type { describeIndex as usageEndpoint, IndexSearch, searchIndex as endpoint } from '@/lib/model/api/inspection';
import { keyParts } from '@/lib/model/documents/document';
import { documentTypes } from '@/lib/model/documents/document-type';
import { dottedName, leavesOfIndex } from '@/lib/model/engines/index-shape';
import { keysOfHits } from '@/lib/sync/generation/search-tests';
import { requireRole, type Context } from '../context';
import { withIndex } from './with-index';

export async function searchIndex(
  context: Context,
  pipelineId: string,
  search: IndexSearch,
): Promise<Reply<typeof endpoint>> {
  requireRole(context, 'editor');
  const filters = Object.fromEntries(
    search.filters.map(({ field }) => [
      field,
      search.filters.filter((other) => other.field === field).map(({ value }) => value),
    ]),
  );
  return withIndex(context.store, { ...search, pipelineId }, async (index) => {
    const { totalIsLowerBound = false, ...result } = await index.search({ ...search, filters, detailed: true });
    const known = await keysOfHits(index, result.hits);
    const hits = result.hits.map((hit, at) => ({
      ...hit,
      key: known[at] ? keyParts(known[at].key) : null,
      entry: known[at]?.entry ?? null,
    }));
    return { ...result, totalIsLowerBound, hits };
  });
}

export async function describeIndex(
  context: Context,
  pipelineId: string,
  address: { destination: string; index: string },
): Promise<Reply<typeof usageEndpoint>> {
  requireRole(context, 'editor');
  return withIndex(context.store, { ...address, pipelineId }, async ({ plan, writer }) => {
    const named = (fits: typeof canSort): string[] =>
      leavesOfIndex(plan)
        .filter(fits)
        .map(({ leaf }) => dottedName(leaf));
    return {
      types: documentTypes(plan),
      snippet: writer.snippet(plan),
      sortable: named(canSort),
      ranged: named(hasRange),
    };
  });
}
