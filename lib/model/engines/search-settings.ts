// An index's `search` settings, in the one form that every engine derives its own from.
import { uniq } from 'es-toolkit';
import { describeValue } from '../definition/describe-filter';
import { NUMBER_TYPES } from '../definition/field';
import { languageOf, LANGUAGES, type Language, type SearchSettings } from '../definition/search';
import type { Shape } from '../definition/shape';
import type { Path, Problem } from '../errors';
import { didYouMean } from '../file/nearest';
import { errorAt, warningAt } from '../problem';
import type { MappedEntry } from './definition';
import { dottedName, keyedParent, placedLeaves, type PlacedLeaf } from './index-shape';

export interface Tuning {
  language?: Language;
  /** In lower case, like the stop words. */
  synonyms: string[][];
  stopWords: string[];
  typos?: boolean;
  rankBy: Sort[];
}

export interface Sort {
  field: string;
  direction: 'asc' | 'desc';
}

/** Entries that share an index pool their words. Of the other settings, the first one counts. */
export function tuningOf(entries: MappedEntry[]): Tuning {
  const all = entries.flatMap(({ search }) => search ?? []);
  const first = <Key extends keyof SearchSettings>(key: Key): SearchSettings[Key] =>
    all.find((settings) => settings[key] !== undefined)?.[key];
  const words = (list: (string | number)[]): string[] => uniq(list.map((word) => String(word).toLowerCase()));
  return {
    language: languageOf(first('language')),
    synonyms: all.flatMap(({ synonyms = [] }) => synonyms.map(words)).filter((group) => group.length > 1),
    stopWords: words(all.flatMap(({ stopWords = [] }) => stopWords)),
    typos: first('typos'),
    rankBy: (first('rankBy') ?? []).map(({ field, direction = 'desc' }) => ({ field, direction })),
  };
}

const UNLISTABLE = ['json', 'map', 'vector', 'geo', 'binary'];

export function isNumber({ leaf }: PlacedLeaf): boolean {
  return NUMBER_TYPES.includes(leaf.type);
}

/** Whether a search can ask for some of its values. */
export function canFilter(placed: PlacedLeaf): boolean {
  return Boolean(placed.leaf.filterable) && !keyedParent(placed) && !UNLISTABLE.includes(placed.leaf.type);
}

/** Whether each document has at most one value of it, and those values have an order. */
export function canOrder({ leaf, parents }: PlacedLeaf): boolean {
  return !leaf.array && !UNLISTABLE.includes(leaf.type) && parents.every(({ cardinality }) => cardinality === 'one');
}

export function canRank(placed: PlacedLeaf): boolean {
  return canOrder(placed) && !['text', 'identifier'].includes(placed.leaf.type);
}

/** What is wrong with the settings and the tests on any engine. Paths start at the entry's position. */
export function searchProblems(entries: MappedEntry[], shapes: Shape[]): Problem[] {
  if (!entries.some(({ search, tests }) => search ?? tests)) return [];
  const leaves = new Map(placedLeaves(shapes).map((placed) => [dottedName(placed.leaf), placed]));
  const tuning = tuningOf(entries);

  return entries.flatMap(({ search = {}, tests = [], allColumns, key }, position) => {
    const problems: Problem[] = [];
    const error = (path: Path, message: string, remedy?: string): void =>
      void problems.push(errorAt([position, ...path], 'invalid_search', message, remedy));
    function checkField(path: Path, name: string, fits: typeof canRank, fault: string, remedy: string): void {
      const placed = leaves.get(name);
      if (placed && !fits(placed)) error(path, `"${name}" ${fault}.`, remedy);
      // The columns that `allColumns` adds are known only once the source has been asked.
      if (placed || allColumns) return;
      error(path, `There is no field called "${name}".`, didYouMean(name, [...leaves.keys()]));
    }

    const language = languageOf(search.language);
    if (search.language !== undefined && !language) {
      const known = Object.keys(LANGUAGES).join(', ');
      error(
        ['search', 'language'],
        `"${describeValue(search.language)}" is not a known language.`,
        `Use one of: ${known}.`,
      );
    } else if (language && language !== tuning.language) {
      error(['search', 'language'], `Another entry of this index has the language ${tuning.language}.`);
    }
    for (const [at, { field }] of (search.rankBy ?? []).entries()) {
      const remedy = 'Rank by one number, date, boolean or keyword.';
      checkField(['search', 'rankBy', at, 'field'], field, canRank, 'cannot put documents in an order', remedy);
    }
    for (const [at, { filters = {}, minHits = 0, maxHits = Infinity, ...test }] of tests.entries()) {
      for (const field of Object.keys(filters)) {
        const remedy = 'Flag it as `filterable` or as a `facet`.';
        checkField(['tests', at, 'filters', field], field, canFilter, 'cannot be filtered by', remedy);
      }
      if (minHits > maxHits) error(['tests', at, 'maxHits'], '`maxHits` is below `minHits`, so this test cannot pass.');
      for (const list of ['includes', 'excludes'] as const) {
        if (!key || !test[list]?.some((one) => [one].flat().length !== key.length)) continue;
        const wanted = key.length === 0 ? 'no key' : `the key (${key.join(', ')}), so give one value for each column`;
        error(['tests', at, list], `The entry has ${wanted}.`);
      }
    }
    return problems;
  });
}

/** A warning on a key of `search`, for what one engine cannot do. */
export function unsupportedSetting(entries: MappedEntry[], key: keyof SearchSettings, message: string): Problem[] {
  const position = entries.findIndex(({ search }) => search?.[key] !== undefined);
  return position < 0 ? [] : [warningAt([position, 'search', key], 'unsupported_feature', message)];
}
