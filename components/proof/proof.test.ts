import { expect, it } from 'vitest';
import type { IndexView } from '@/lib/model/api/monitoring';
import { nextComparisonAt, proofOf, type ProofFacts } from './proof';

const at = (time: string) => `2030-01-01T${time}:00.000Z`;
const CLEAN = { at: at('10:00'), documents: 1000, differed: 0, unexplained: false };
const index = (change: Partial<IndexView> = {}) =>
  ({
    searchable: true,
    documents: 1000,
    builtAt: at('09:00'),
    comparison: CLEAN,
    passReason: null,
    settingsDrift: [],
    ...change,
  }) as IndexView;

function said(indexes: IndexView[], rest: Partial<ProofFacts> = {}) {
  const { tone, count, claim } = proofOf({ indexes, health: 'healthy', checks: [], ...rest });
  return `${tone}: ${count ?? '?'} ${claim.before}${claim.at?.slice(11, 16) ?? ''}${claim.after ?? ''}`;
}

it('is green only for a healthy pipeline that is owed nothing', () => {
  expect(said([index()])).toBe('success: 1,000 documents. All compared 10:00; none differed.');
  expect(said([index()], { health: 'failing' })).toMatch(/^neutral/);
  expect(said([index({ passReason: 'A table was truncated.' })])).toMatch(/^warning/);
  expect(said([index({ settingsDrift: [{ path: 'stopWords' }] })])).toMatch(/^warning/);
});

it('does not say "all" of documents that came after the comparison, or that were never counted', () => {
  expect(said([index({ documents: 1200 })])).toBe(
    'success: 1,200 documents. The source had 1,000 when compared 10:00; none differed.',
  );
  expect(said([index({ documents: null })])).toBe(
    'success: ? The source had 1,000 when compared 10:00; none differed.',
  );
});

it('gives the oldest comparison of several, and none while an index lacks one', () => {
  const mended = index({ comparison: { ...CLEAN, at: at('09:30'), differed: 2, unexplained: true } });
  expect(said([index(), mended])).toBe(
    'warning: 2,000 documents in 2 indexes. All compared 09:30; 2 differed and were mended.',
  );
  expect(said([index(), index({ comparison: null })])).toBe(
    'neutral: 2,000 documents in 2 indexes. 1 index not yet compared with the source.',
  );
});

it('lets a later verify that found drift overrule a clean comparison', () => {
  const checks: ProofFacts['checks'] = [{ name: 'drift', status: 'warning', message: 'Verify #4 found 3.' }];
  expect(said([index()], { checks })).toBe('warning: 1,000 documents. Verify #4 found 3.');
});

it('leaves out a destination that keeps nothing', () => {
  const printed = index({ searchable: false, documents: null, comparison: null });
  expect(said([printed])).toContain('keeps nothing');
  expect(said([index(), printed])).toBe(said([index()]));
});

it('counts the next comparison from the last, or else from the load', () => {
  expect(nextComparisonAt([index()], 3_600_000)?.toISOString()).toBe(at('11:00'));
  expect(nextComparisonAt([index(), index({ comparison: null })], 3_600_000)?.toISOString()).toBe(at('10:00'));
});
