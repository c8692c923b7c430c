// How an entry is searched, how that is tested, and how a change to it is released.
import { z } from 'zod';
import { LIMITS } from './limits';
import { exactName, label, scalar, varReference } from './primitives';

/** The languages that an entry can be stemmed in, with their ISO 639-1 codes. Either spelling is taken. */
export const LANGUAGES = {
  arabic: 'ar',
  bulgarian: 'bg',
  catalan: 'ca',
  chinese: 'zh',
  czech: 'cs',
  danish: 'da',
  dutch: 'nl',
  english: 'en',
  finnish: 'fi',
  french: 'fr',
  german: 'de',
  greek: 'el',
  hindi: 'hi',
  hungarian: 'hu',
  indonesian: 'id',
  italian: 'it',
  japanese: 'ja',
  korean: 'ko',
  norwegian: 'no',
  portuguese: 'pt',
  romanian: 'ro',
  russian: 'ru',
  spanish: 'es',
  swedish: 'sv',
  thai: 'th',
  turkish: 'tr',
} as const;
export type Language = keyof typeof LANGUAGES;

/** `English`, `en` and `en-GB` are all English. */
export function languageOf(written: SearchSettings['language']): Language | undefined {
  const name = typeof written === 'string' && written.toLowerCase().split(/[-_]/)[0];
  return (Object.keys(LANGUAGES) as Language[]).find((language) => name === language || name === LANGUAGES[language]);
}

/** YAML reads `4` and `no` as other things than words. */
const word = z.union([z.string().trim().min(1).max(LIMITS.nameLength), z.number()]);

export const searchSchema = z.strictObject({
  language: z.union([z.string().trim().min(1).max(LIMITS.nameLength), varReference]).optional(),
  /** Each word or phrase of a group finds the others. */
  synonyms: z.array(z.array(word).min(2).max(LIMITS.synonymsInGroup)).max(LIMITS.synonymGroups).optional(),
  stopWords: z.array(word).max(LIMITS.listValues).optional(),
  typos: z.boolean().optional(),
  /** Breaks ties in relevance, and orders an empty query. */
  rankBy: z
    .array(z.strictObject({ field: exactName, direction: z.enum(['asc', 'desc']).optional() }))
    .max(LIMITS.rankFields)
    .optional(),
});
export type SearchSettings = z.infer<typeof searchSchema>;

/** The value of a key's column, or of each of its columns. */
const sourceKey = z.union([scalar, z.array(scalar).min(1).max(32)]);
export type SourceKey = z.infer<typeof sourceKey>;

export const DEFAULT_TOP = 10;

export const searchTestSchema = z.strictObject({
  query: z.union([z.string().max(LIMITS.queryLength), z.number()]),
  filters: z.record(exactName, z.array(scalar).min(1).max(LIMITS.topHits)).optional(),
  /** With `forEach`: the values whose index this test is for. */
  only: z.record(label, scalar).optional(),
  minHits: z.int().min(0).optional(),
  maxHits: z.int().min(0).optional(),
  /** How many of the first hits `includes` and `excludes` look at. */
  top: z.int().min(1).max(LIMITS.topHits).optional(),
  includes: z.array(sourceKey).max(LIMITS.topHits).optional(),
  excludes: z.array(sourceKey).max(LIMITS.topHits).optional(),
});
export type SearchTest = z.infer<typeof searchTestSchema>;

export const searchKeys = {
  search: searchSchema.optional(),
  tests: z.array(searchTestSchema).max(LIMITS.searchTests).optional(),
};

export const releaseSchema = z.strictObject({
  /** `manual` holds every release until someone promotes it. */
  approval: z.enum(['auto', 'manual']).optional(),
  /** How long the index that a release replaced is kept for a rollback. */
  keepPreviousHours: z.number().min(0).max(8760).optional(),
});

export const RELEASE_DEFAULTS = { approval: 'auto', keepPreviousHours: 24 } as const;
