import { minBy } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';

/** The candidate most like `word`, and whether it is close enough to be a slip of the hand. */
export function nearest(word: string, candidates: readonly string[]): { word: string; close: boolean } | undefined {
  const typed = fold(word.slice(0, 100));
  // Sorted letters tell a swapped pair ("nmae") from a word that is merely as short.
  const cost = (candidate: string): number =>
    (distance(typed, fold(candidate)) + distance(sorted(typed), sorted(fold(candidate)))) / 2;
  const best = minBy(candidates, cost);
  return best === undefined ? undefined : { word: best, close: cost(best) <= Math.max(1, typed.length / 3) };
}

/** A remedy for a slip of the hand, if `word` looks like one. */
export function didYouMean(word: string, candidates: readonly string[]): string | undefined {
  const match = nearest(word, candidates);
  return match?.close ? `Did you mean "${match.word}"?` : undefined;
}

function fold(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, '');
}

function sorted(word: string): string {
  return [...word].sort().join('');
}
