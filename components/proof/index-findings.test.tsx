import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import type { IndexView } from '@/lib/model/api/monitoring';
import { IndexFindings } from './index-findings';

const PASSING: Partial<IndexView> = {
  progress: { walk: 'pass', done: 2, ranges: 5, at: '2030-01-01T10:00:00.000Z' },
  settingsDrift: [],
  unfollowed: [],
};

it.each([
  [false, 'A pass is comparing the source with what was written: 2 of 5 key ranges.'],
  [true, 'A pass waits for a worker: 2 of 5 key ranges.'],
])('says that a pass is under way only while a worker has it (unattended: %s)', (unattended, said) => {
  const findings = <IndexFindings pipelineId="" index={PASSING as IndexView} label="books" unattended={unattended} />;
  expect(renderToStaticMarkup(findings)).toContain(said);
});
