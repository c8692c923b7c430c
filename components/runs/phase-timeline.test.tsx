import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { RunDetail } from '@/lib/model/api/runs';
import { PhaseTimeline } from './phase-timeline';

it('goes on counting the time spent following changes after a comparison', () => {
  vi.useFakeTimers({ now: new Date('2026-01-01T10:12:30Z') });
  onTestFinished(() => void vi.useRealTimers());
  const phases = [
    { phase: 'following', at: '2026-01-01T10:00:00Z' },
    { phase: 'comparing', at: '2026-01-01T10:10:00Z' },
    { phase: 'following', at: '2026-01-01T10:12:00Z' },
  ];
  const phaseMs = { following: 600_000, comparing: 120_000 };
  const run = { mode: 'live', status: 'running', phase: 'following', finishedAt: null, phases, phaseMs } as RunDetail;
  expect(renderToStaticMarkup(<PhaseTimeline run={run} />)).toMatch(/Following changes.*>10 min 30 s</);
});
