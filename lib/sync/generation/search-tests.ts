// Asks a generation's index real questions: the entries' saved searches, and words from its own documents.
import { compact, mapValues, uniq, zip } from 'es-toolkit';
import { refusedWith } from '@/lib/destinations/failures';
import type { SearchRequest, SearchResult } from '@/lib/destinations/writer';
import { entryName, type IndexEntry } from '@/lib/model/definition/pipeline';
import { DEFAULT_TOP, type SearchTest } from '@/lib/model/definition/search';
import type { Key } from '@/lib/model/documents/document';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { dottedName, holdsText, leavesOfIndex, searchedLeaves } from '@/lib/model/engines/index-shape';
import { keyFields } from '@/lib/model/engines/key-rule';
import { toReport, type IndexloomError } from '@/lib/model/errors';
import { describeTest, judgeTest, type TestResult } from '@/lib/model/runs/release';
import { idsOf } from '@/lib/sources/document-id';
import type { Generation } from '@/lib/store/generations/generations';
import { keysOfIds } from '@/lib/store/generations/ledger';
import { recordTests } from '@/lib/store/generations/releases';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import type { Db } from '@/lib/store/store';
import { writeTargetOf } from '../deliver/channel';
import { keyOfId } from '../deliver/recheck';
import { callEngine } from '../run/call-engine';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';

const SAMPLED_DOCUMENTS = 10;
const WORDS_PER_INDEX = 10;

/** The way to search one generation. */
export interface Searchable {
  db: Db;
  generationId: number;
  plan: IndexPlan;
  search(request: SearchRequest): Promise<SearchResult>;
}

export function searchableIn(job: Job, lane: Lane, generation: Generation): Searchable {
  const search: Searchable['search'] = (request) =>
    callEngine(job, lane, () => lane.writer.search(writeTargetOf(generation), request));
  return { db: job.db, generationId: generation.id, plan: generation.plan, search };
}

/** The source key and the entry of each hit. An index that has no ledger yet gives those whose ids show them. */
export async function keysOfHits(
  { db, generationId, plan }: Searchable,
  hits: { id: string }[],
): Promise<({ key: Key; entry: string } | undefined)[]> {
  const ids = idsOf(hits);
  const known = await keysOfIds(db, generationId, ids);
  const [entry, other] = plan.entries;
  const rule = plan.encodings[0]?.id;
  const showsKey =
    entry && !other && rule && (rule.from !== 'field' || keyFields(entry).some(({ name }) => name === rule.field));
  return ids.map((id) => {
    const key = showsKey ? keyOfId(id, rule, entry) : undefined;
    return known.get(id) ?? (key ? { key, entry: entryName(entry!) } : undefined);
  });
}

export async function runTests(index: Searchable, entries: IndexEntry[]): Promise<TestResult[]> {
  const results: TestResult[] = [];
  for (const entry of entries) {
    for (const test of entry.tests ?? [])
      results.push({ entry: entryName(entry), test, ...(await runTest(index, entryName(entry), test)) });
  }
  return results;
}

async function runTest(
  index: Searchable,
  entry: string,
  test: SearchTest,
): Promise<Pick<TestResult, 'hits' | 'failure'>> {
  const filters = mapValues(test.filters ?? {}, (values) => values.map(String));
  try {
    const result = await index.search({ query: String(test.query), filters, limit: test.top ?? DEFAULT_TOP });
    const keys = (await keysOfHits(index, result.hits)).flatMap((hit) => (hit?.entry === entry ? hit.key : []));
    return { hits: result.total, failure: judgeTest(test, result, keys) };
  } catch (error) {
    if (!isBadSearch(error)) throw error;
    return { hits: 0, failure: `${describeTest(test)} is refused. ${error.message}` };
  }
}

/** The engine is well, and cannot answer this search with this index. */
function isBadSearch(error: unknown): error is IndexloomError {
  return refusedWith(error, 400, 404, 422) || toReport(error).code === 'invalid_request';
}

/** Runs the tests on the index that serves, and records the outcome for health. */
export async function testServing(job: Job, lane: Lane, generation: Generation): Promise<void> {
  // Tests that were written for another mapping say nothing of this one.
  const entries = lane.fits(generation) ? lane.target.entries : generation.plan.entries;
  if (!lane.engine.stores || !(generation.tests || entries.some(({ tests }) => tests?.length))) return;
  const results = await runTests(searchableIn(job, lane, { ...generation, state: 'current' }), entries);
  await whileHeld(job.db, job.run, (tx) => recordTests(tx, generation.id, results));
}

/** Some words from the searched text of the first documents. */
export async function wordsOf({ plan, search }: Searchable): Promise<string[]> {
  const leaves = leavesOfIndex(plan);
  // A keyword that nobody has flagged may be found by accident, and says nothing of whether search works.
  const searched = searchedLeaves(leaves) ?? leaves.filter(({ leaf }) => leaf.type === 'text');
  const names = new Set(searched.filter(({ leaf }) => holdsText(leaf)).map(({ leaf }) => dottedName(leaf)));
  function textsIn(value: unknown, path: string): string[] {
    if (typeof value === 'string') return names.has(path) ? [value.slice(0, 200)] : [];
    if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, path));
    return Object.entries(value ?? {}).flatMap(([key, inner]) => textsIn(inner, path ? `${path}.${key}` : key));
  }
  const { hits } = await search({ query: '', limit: SAMPLED_DOCUMENTS }).catch((error: unknown) =>
    isBadSearch(error) ? { hits: [] } : Promise.reject(error),
  );
  const lists = hits.map(
    ({ body }) =>
      textsIn(JSON.parse(body), '')
        .join(' ')
        .toLowerCase()
        .match(/\p{L}{3,30}/gu) ?? [],
  );
  // The first word of each document, then the second of each, and so on.
  return uniq(compact(zip(...lists).flat())).slice(0, WORDS_PER_INDEX);
}

/** How many hits each search has. One that is refused has none. */
export async function countHits(
  { search }: Searchable,
  queries: string[],
): Promise<{ total: number; capped: boolean }[]> {
  const counts = [];
  for (const query of queries) {
    const result = await search({ query, limit: 1 }).catch((error: unknown) =>
      isBadSearch(error) ? undefined : Promise.reject(error),
    );
    counts.push({ total: result?.total ?? 0, capped: result?.totalIsLowerBound ?? false });
  }
  return counts;
}
