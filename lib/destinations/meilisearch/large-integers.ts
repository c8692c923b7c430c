// Meilisearch stores an integer exactly, and filters on it as a double. From 2^53 on, `tenant = N` would therefore find
// the documents of N's neighbours too.
import { isEqual, memoize, uniq } from 'es-toolkit';
import type { Rejection } from '@/lib/model/documents/document';
import { ExactNumber, parseExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { pathMatcher } from '@/lib/model/engines/comparable';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, keyedParent, leavesOfIndex } from '@/lib/model/engines/index-shape';
import { isFilterable } from '@/lib/model/engines/meilisearch/filterable';
import { objectAt } from '@/lib/model/engines/merge-json';
import { IndexloomError } from '@/lib/model/errors';
import { onIndex, rejectionOf, unless } from '../failures';
import { bodyText, escaped } from '../request';
import type { Operation, WriteTarget } from '../writer';
import { ENGINE, type MeilisearchApi } from './api';
import { readSettings } from './indexes';

const MAY_BE_LARGE = /\d{16}/;
const REMEDY = 'Give the field the type `keyword`.';

function longFields(plan: IndexPlan): string[] {
  const longs = leavesOfIndex(plan).filter(({ leaf }) => (leaf.values ?? leaf.type) === 'long');
  return uniq(longs.map((placed) => dottedName(keyedParent(placed) ?? placed.leaf)));
}

/** Rejects the documents that a filter would find wrongly. The index's own settings decide, whoever made them. */
export async function rejectLargeIntegers(
  api: MeilisearchApi,
  { name, plan }: WriteTarget,
  operations: Operation[],
): Promise<Rejection[]> {
  const longs = longFields(plan);
  const suspects = longs.length > 0 ? operations.filter(({ body }) => body && MAY_BE_LARGE.test(bodyText(body))) : [];
  if (suspects.length === 0) return [];
  const { filterableAttributes: rules = [] } = await onIndex(ENGINE, name, readSettings(api, name));
  if (isEqual(rules, [])) return [];
  const isLong = pathMatcher(longs);
  const isAtRisk = memoize((path: string) => isLong(path) && isFilterable(rules, path));
  return suspects.flatMap((operation) => {
    const [field, value] =
      largeIntegersIn(parseExact(bodyText(operation.body!)), '').find(([path]) => isAtRisk(path)) ?? [];
    const reason = `"${field}" is ${value}, which a filter in Meilisearch cannot tell from its neighbours. ${REMEDY}`;
    return field === undefined ? [] : rejectionOf(operation, { code: 'inexact_filter', reason, field });
  });
}

function largeIntegersIn(value: ExactJson, path: string): [path: string, text: string][] {
  if (value instanceof Map)
    return [...value].flatMap(([key, item]) => largeIntegersIn(item, path ? `${path}.${key}` : key));
  if (Array.isArray(value)) return value.flatMap((item) => largeIntegersIn(item, path));
  const isLarge =
    value instanceof ExactNumber && /^-?\d+$/.test(value.text) && !Number.isSafeInteger(Number(value.text));
  return isLarge ? [[path, value.text]] : [];
}

/** For documents that were written before their field became filterable. */
export async function assertNoLargeIntegers({ wire }: MeilisearchApi, from: IndexPlan, to: IndexPlan): Promise<void> {
  const filters = ({ mapping }: IndexPlan, field: string): boolean =>
    isFilterable(objectAt(mapping, 'settings').filterableAttributes, field);
  for (const field of longFields(to).filter((one) => filters(to, one) && !filters(from, one))) {
    const [quoted, most] = [JSON.stringify(field), Number.MAX_SAFE_INTEGER];
    const json = { filter: `${quoted} > ${most} OR ${quoted} < -${most}`, limit: 0 };
    const request = wire.json<{ total: number }>('POST', escaped`/indexes/${to.name}/documents/fetch`, { json });
    // A rule may allow no comparisons.
    if (!(await unless([400], request))?.total) continue;
    const message = `"${field}" has values beyond 2^53, which a filter in Meilisearch cannot tell apart. ${REMEDY}`;
    throw new IndexloomError('inexact_filter', message);
  }
}
