// What is known of a release: the outcome of its tests and probes, and whether they let it serve.
import { compact } from 'es-toolkit';
import { z } from 'zod';
import { DEFAULT_TOP, searchTestSchema, type SearchTest, type SourceKey } from '../definition/search';
import { toKey, type Key } from '../documents/document';
import { countOf, formatCount } from '../format';

export const testResultSchema = z.object({
  entry: z.string(),
  test: searchTestSchema,
  hits: z.number(),
  failure: z.string().nullable().describe('What went wrong, in a sentence.'),
});
export type TestResult = z.infer<typeof testResultSchema>;

export interface TestRun {
  /** ISO 8601 text. */
  at: string;
  results: TestResult[];
}

/** The hits of one search in the index that serves, and in its successor. The empty query is the first. */
const probeSchema = z.object({
  query: z.string(),
  before: z.number(),
  after: z.number(),
  capped: z.boolean().describe('The engine stopped counting `after`.'),
});
export type Probe = z.infer<typeof probeSchema>;

const holdSchema = z.object({ gate: z.enum(['guard', 'tests', 'probes', 'approval']), message: z.string() });
export type Hold = z.infer<typeof holdSchema>;

export const verdictSchema = z.object({
  at: z.iso.datetime(),
  version: z.int().describe('The version whose tests and approval were applied.'),
  holds: z.array(holdSchema),
  documents: z.object({ before: z.number(), after: z.number() }),
  tests: z.array(testResultSchema),
  probes: z.array(probeSchema),
});
export type Verdict = z.infer<typeof verdictSchema>;

/** A user's word that a generation is to serve, whatever the gates say. */
export interface ReleaseRequest {
  by: string;
  /** For a rollback: the version that it saved. */
  restoredAs?: number;
}

/** A version that is not to be tried again unasked: its release was discarded, or its settings were undone. */
export interface Declined {
  version: number;
  reason: string;
}

export const RELEASE_ACTIONS = ['hold', 'promote', 'tune', 'undo', 'discard', 'rollback'] as const;
export type ReleaseAction = (typeof RELEASE_ACTIONS)[number];

export function describeTest({ query, filters = {} }: SearchTest): string {
  const where = Object.entries(filters).map(([field, values]) => `${field} is ${values.join(' or ')}`);
  return `${query === '' ? 'The empty search' : `"${query}"`}${where.length > 0 ? ` where ${where.join(' and ')}` : ''}`;
}

export function describeKey(key: SourceKey): string {
  return Array.isArray(key) && key.length > 1 ? `(${key.join(', ')})` : String(key);
}

/** `keys` are those of the first hits. A test that expects nothing else expects a hit. */
export function judgeTest(
  test: SearchTest,
  hits: { total: number; totalIsLowerBound?: boolean },
  keys: Key[],
): string | null {
  const { top = DEFAULT_TOP, includes = [], excludes = [], maxHits = Infinity } = test;
  const { minHits = maxHits === Infinity && includes.length + excludes.length === 0 ? 1 : 0 } = test;
  const isFound = (key: SourceKey): boolean => keys.includes(toKey([key].flat().map(String)));
  const [lacking, unwanted] = [includes.filter((key) => !isFound(key)), excludes.filter(isFound)];
  const found = countOf(hits.total, 'hit');
  const faults = compact([
    hits.total < minHits && !hits.totalIsLowerBound && `has ${found}, and needs at least ${formatCount(minHits)}`,
    hits.total > maxHits && `has ${found}, and may have at most ${formatCount(maxHits)}`,
    lacking.length > 0 && `lacks key ${lacking.map(describeKey).join(', ')} in its first ${top}`,
    unwanted.length > 0 && `has key ${unwanted.map(describeKey).join(', ')} in its first ${top}`,
  ]);
  return faults.length > 0 ? `${describeTest(test)} ${faults.join('; it ')}.` : null;
}

export function describeFailures(results: TestResult[]): string | undefined {
  const failures = results.flatMap(({ failure }) => failure ?? []);
  if (failures.length === 0) return undefined;
  return `${failures.length === 1 ? 'A search test fails:' : `${failures.length} search tests fail. The first:`} ${failures[0]}`;
}

/** Probes hold a release only when search is dead. A loss of documents that is large by itself is for the guard to judge. */
export function judgeProbes(
  [everything, ...words]: Probe[],
  documents: Verdict['documents'],
  maxShrink: number,
): string | undefined {
  if (!everything || documents.after === 0) return undefined;
  const kept = documents.after / documents.before;
  const expected = everything.before * (kept < 1 - maxShrink ? kept : 1);
  if (!everything.capped && everything.after < expected * (1 - maxShrink))
    return `The empty search would go from ${countOf(everything.before, 'hit')} to ${formatCount(everything.after)}.`;
  const worked = words.filter(({ before }) => before > 0);
  if (worked.length === 0 || worked.some(({ after }) => after > 0)) return undefined;
  return `Of ${countOf(worked.length, 'word')} from the documents that search finds now, it would find none.`;
}
