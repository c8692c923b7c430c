// What may be claimed of a pipeline's indexes, from what has been observed of them.
import { sumBy } from 'es-toolkit';
import type { IndexView, PipelineStatus } from '@/lib/model/api/monitoring';
import { countOf, formatCount } from '@/lib/model/format';
import { isProblem } from '@/lib/model/monitoring/health';
import type { Tone } from '../ui/tone';

export interface Proof {
  tone: Tone;
  /** Absent until the engine has counted every index. */
  count?: string;
  /** One sentence, with a time between its halves where it has one. */
  claim: { before: string; at?: string; after?: string };
}

export type ProofFacts = Pick<PipelineStatus, 'health' | 'checks'> & { indexes: IndexView[] };

export function proofOf({ indexes: all, checks, health }: ProofFacts): Proof {
  if (all.length === 0) return { tone: 'neutral', claim: { before: 'No index has been built yet.' } };
  const indexes = all.filter(({ searchable }) => searchable);
  if (indexes.length === 0)
    return { tone: 'neutral', claim: { before: 'The destination keeps nothing, so there is nothing to compare.' } };

  const counted = indexes.every(({ documents }) => documents !== null);
  const documents = sumBy(indexes, (index) => index.documents ?? 0);
  const where = indexes.length > 1 ? ` in ${formatCount(indexes.length)} indexes` : '';
  const count = counted ? `${countOf(documents, 'document')}${where}.` : undefined;

  // A verify that finds drift records no comparison, so the last one on record may be older than what is known.
  const doubt = checks.find((check) => check.name === 'drift' && isProblem(check));
  if (doubt) return { tone: 'warning', count, claim: { before: doubt.message } };

  const comparisons = indexes.flatMap(({ comparison }) => comparison ?? []);
  const owed = indexes.some(({ passReason, settingsDrift }) => passReason !== null || settingsDrift.length > 0);
  if (comparisons.length < indexes.length) {
    const which =
      comparisons.length > 0 ? `${countOf(indexes.length - comparisons.length, 'index', 'indexes')} not` : 'Not';
    return { tone: owed ? 'warning' : 'neutral', count, claim: { before: `${which} yet compared with the source.` } };
  }

  const compared = sumBy(comparisons, (comparison) => comparison.documents);
  const differed = sumBy(comparisons, (comparison) => comparison.differed);
  const outcome =
    differed === 0 ? 'none differed' : `${countOf(differed, 'differed and was', 'differed and were')} mended`;
  const unexplained = comparisons.some((comparison) => comparison.unexplained);
  return {
    tone: owed || unexplained ? 'warning' : health === 'healthy' ? 'success' : 'neutral',
    count,
    claim: {
      before:
        counted && compared === documents ? 'All compared ' : `The source had ${formatCount(compared)} when compared `,
      at: oldest(comparisons.map(({ at }) => at)),
      after: `; ${outcome}.`,
    },
  };
}

export function oldest(times: (string | null | undefined)[]): string | undefined {
  return times.filter((time) => typeof time === 'string').sort()[0];
}

/** When the patrol is next due to read an index back. A load counts as a read-back. */
export function nextComparisonAt(indexes: IndexView[], everyMs: number): Date | undefined {
  const last = oldest(indexes.map(({ comparison, builtAt }) => comparison?.at ?? builtAt));
  return last === undefined ? undefined : new Date(Date.parse(last) + everyMs);
}
