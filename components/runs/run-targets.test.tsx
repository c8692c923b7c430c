import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import type { RunDetail } from '@/lib/model/api/runs';
import { RunTargets } from './run-targets';

it('does not say that an index follows changes while no worker has the run', () => {
  const target = { indexName: 'books', status: 'running', phase: 'following', sourceMs: 0, engineMs: 0 };
  const run = { mode: 'live', counts: {}, targets: [target] } as RunDetail;
  const shown = (unattended: boolean) => renderToStaticMarkup(<RunTargets run={{ ...run, unattended }} />);
  expect(shown(false)).toContain('Following changes');
  expect(shown(true)).toContain('No worker');
  expect(shown(true)).not.toContain('Following changes');
});
