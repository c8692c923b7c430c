import type { IndexSearch, searchIndex as endpoint } from '@/lib/model/api/inspection';
import type { Reply } from '@/lib/model/api/endpoint';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { keyFields } from '@/lib/model/engines/key-rule';
import { requireRole, type Context } from '../context';
import { withIndex } from './with-index';

export async function searchIndex(
  context: Context,
  pipelineId: string,
  search: IndexSearch,
): Promise<Reply<typeof endpoint>> {
  requireRole(context, 'editor');
  const { query, limit } = search;
  const filters = Object.fromEntries(
    search.filters.map(({ field }) => [
      field,
      search.filters.filter((other) => other.field === field).map(({ value }) => value),
    ]),
  );
  return withIndex(context.store, { ...search, pipelineId }, async ({ plan, writer }) => {
    const { totalIsLowerBound = false, ...result } = await writer.search(plan, { query, filters, limit });
    const hits = result.hits.map((hit) => ({ ...hit, key: keyBehind(hit.id, plan) }));
    return { ...result, totalIsLowerBound, hits };
  });
}

/** An id is its key where one entry with one key column fills the index, and the id needed no encoding. */
function keyBehind(id: string, { entries: [entry, other], encodings: [encoding] }: IndexPlan): string[] | null {
  if (!encoding || other || entry?.key?.length !== 1) return null;
  const rule = encoding.id;
  const isKey = rule.from === 'field' ? keyFields(entry).some(({ name }) => name === rule.field) : !/^[kh]--/.test(id);
  return isKey ? [id] : null;
}
