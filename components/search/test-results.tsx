import { sortBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { ToneIcon } from '@/components/ui/notice';
import { countOf } from '@/lib/model/format';
import { describeTest, type TestResult } from '@/lib/model/runs/release';

export function TestResults({ results }: { results: TestResult[] }): ReactNode {
  return (
    <ul aria-label="Tests" className="divide-y">
      {sortBy(results, [({ failure }) => Number(!failure)]).map(({ test, hits, failure }, position) => (
        <li key={position} className="flex gap-2.5 px-4 py-2">
          <ToneIcon tone={failure ? 'danger' : 'success'} />
          <span className="sr-only">{failure ? 'Fails:' : 'Passes:'}</span>
          <span className="min-w-0 flex-1 wrap-anywhere">{failure ?? describeTest(test)}</span>
          <span className="shrink-0 text-xs/5 text-muted tabular-nums">{countOf(hits, 'hit')}</span>
        </li>
      ))}
    </ul>
  );
}
