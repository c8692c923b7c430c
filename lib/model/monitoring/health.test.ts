import { expect, test } from 'vitest';
import type { RunMode, RunStatus } from '../runs/run';
import { DEFAULT_THRESHOLDS } from './alert';
import { alertConditions } from './alert-conditions';
import { isProblem, overallHealth, type HealthFacts, type RunFacts } from './health';
import { healthChecks } from './health-checks';
import { freshAt } from './standing-outcomes';

const minute = (number: number) => new Date(number * 60_000);

/** Run 3 lasts from minute 30 to minute 31. */
function run(id: number, mode: RunMode, status: RunStatus, rest: Partial<RunFacts> = {}): RunFacts {
  const targets = [{ entry: 'books', status, error: null, drifted: status === 'drift' ? 2 : 0 }];
  const times = { startedAt: minute(id * 10), finishedAt: minute(id * 10 + 1), deliveredUpTo: null };
  const plain = { phase: 'loading', version: 1, options: {}, error: null, unattended: false } as const;
  return { id, mode, status, targets, ...times, ...plain, ...rest };
}

const live = (id: number, status: RunStatus = 'running', rest?: Partial<RunFacts>) =>
  run(id, 'live', status, { phase: 'following', finishedAt: null, ...rest });

function loadedBy(runId: number, currentAt = minute(runId * 10), rest = {}) {
  const unpatrolled = {
    createdAt: currentAt,
    passReason: null,
    comparison: null,
    progress: null,
    unfollowed: [],
    settingsDrift: [],
  };
  return {
    indexes: [
      {
        name: 'books',
        entryNames: ['books'],
        rebuildReason: null,
        warnings: [],
        runId,
        currentAt,
        ...unpatrolled,
        ...rest,
      },
    ],
  };
}

function facts(runs: RunFacts[], rest: Partial<HealthFacts> = {}): HealthFacts {
  const calm = {
    now: minute(100),
    outdatedEntries: [],
    held: [],
    version: 1,
    rejections: 0,
    undelivered: 0,
    schedules: [],
  };
  const definition = { name: 'books', source: 'library', destinations: [], indexes: [{ table: 'books' }] };
  return { ...calm, definition, ...loadedBy(1), runs, ...rest };
}

const sampled = (lagMs: number, retainedWalBytes = 0, at = minute(100)) => ({
  sample: { at, lagMs, backlog: 0, retainedWalBytes },
});

const loaded = run(1, 'full', 'succeeded');
const failed = run(2, 'full', 'failed');
const drifted = run(2, 'verify', 'drift');
const only = (index: string) => ({ options: { index }, targets: [{ ...loaded.targets[0]!, entry: index }] });
const retry = { options: { rejectedOnly: true } };

test.each<[string, HealthFacts, string]>([
  ['nothing has run', facts([], { indexes: [] }), 'unloaded'],
  ['the first load is going', facts([run(1, 'full', 'running', { finishedAt: null })], { indexes: [] }), 'loading'],
  ['a load succeeded', facts([loaded]), 'healthy'],
  ['a rebuild failed', facts([loaded, failed]), 'failing: runs'],
  ['…and a verify passed', facts([loaded, failed, run(3, 'verify', 'succeeded')]), 'failing: runs'],
  ['…and another index was rebuilt', facts([failed, run(3, 'full', 'succeeded', only('tags'))]), 'failing: runs'],
  ['…and that index was rebuilt', facts([failed, run(3, 'full', 'succeeded', only('books'))]), 'healthy'],
  ['…and live sync is still loading', facts([failed, live(3, 'running', { phase: 'loading' })]), 'failing: runs'],
  ['…and live sync loaded', facts([failed, live(3)], loadedBy(3)), 'healthy'],
  ['…and now rebuilds', facts([failed, live(3, 'running', { phase: 'loading' })], loadedBy(3)), 'healthy'],
  ['…and now is paused', facts([failed, live(3, 'paused')], loadedBy(3)), 'attention: delivery'],
  ['a repair failed beside live sync', facts([live(1), run(2, 'repair', 'failed')]), 'failing: runs'],
  ['verify found drift', facts([loaded, drifted]), 'attention: drift'],
  ['…and a retry passed', facts([loaded, drifted, run(3, 'repair', 'succeeded', retry)]), 'attention: drift'],
  ['…and a repair passed', facts([loaded, drifted, run(3, 'repair', 'succeeded')]), 'healthy'],
  ['…beside live sync', facts([live(1), drifted]), 'attention: drift'],
  ['…which then rebuilt the index', facts([live(1), drifted], loadedBy(1, minute(30))), 'healthy'],
  ['live sync is degraded', facts([live(1, 'degraded')]), 'failing: delivery'],
  ['live sync has no worker', facts([live(1, 'queued', { unattended: true })]), 'failing: worker'],
  ['lag is at the threshold', facts([live(1)], sampled(60_000)), 'healthy'],
  ['lag and WAL are over theirs', facts([live(1)], sampled(60_001, 2 ** 30 + 1)), 'attention: lag, wal'],
  ['sampling stopped two minutes ago', facts([live(1)], sampled(0, 0, minute(98))), 'attention: lag'],
  ['a document is rejected', facts([loaded], { rejections: 1 }), 'attention: rejections'],
  ['the mapping changed', facts([loaded], { version: 2, outdatedEntries: ['books'] }), 'attention: mapping'],
  ['a tick is overdue', facts([loaded], { schedules: [{ mode: 'full', nextAt: minute(97) }] }), 'attention: schedules'],
])('health when %s', (_, given, expected) => {
  const checks = healthChecks(given);
  const problems = checks.filter(isProblem).map(({ name }) => name);
  expect([overallHealth(given, checks), problems.join(', ')].filter(Boolean).join(': ')).toBe(expected);
});

test('freshness claims only what a whole run read, or live sync delivered', () => {
  const partial = [run(3, 'full', 'succeeded', only('books')), run(4, 'repair', 'succeeded', retry)];
  expect(freshAt(facts([loaded, drifted, ...partial, run(5, 'full', 'failed')]))).toEqual(minute(10));
  expect(freshAt(facts([loaded, run(2, 'verify', 'succeeded')]))).toEqual(minute(20));
  expect(freshAt(facts([loaded, live(2, 'running', { phase: 'loading', deliveredUpTo: minute(99) })]))).toEqual(
    minute(10),
  );
  const stoppedWhilePaused = live(1, 'stopped', { finishedAt: minute(90), deliveredUpTo: minute(40) });
  expect(freshAt(facts([stoppedWhilePaused]))).toEqual(minute(40));
});

test('an alert recovers only well under its threshold, and not while a failed load is being tried again', () => {
  const lag = (ms: number) => alertConditions(facts([live(1)], sampled(ms)), DEFAULT_THRESHOLDS).lag;
  expect([61_000, 55_000, 47_000].map(lag)).toEqual([
    { wrong: 'The index is 1 min 1 s behind the source.' },
    'undecided',
    'well',
  ]);
  const resumed = run(2, 'full', 'running', { finishedAt: null });
  expect(alertConditions(facts([loaded, resumed]), DEFAULT_THRESHOLDS).failure).toBe('undecided');
});

test('a comparison says nothing of an index that was rebuilt after it', () => {
  const drift = (rest?: Partial<HealthFacts>) =>
    healthChecks(facts([drifted, run(3, 'verify', 'succeeded')], rest)).find(({ name }) => name === 'drift');
  expect(drift()).toMatchObject({ status: 'ok', at: minute(31).toISOString() });
  expect(drift(loadedBy(4))).toMatchObject({ status: 'unknown', message: 'Rebuilt since the last comparison.' });
});

test('with no worker, the last sample does not pass for the lag', () => {
  const given = facts([live(1, 'running', { unattended: true })], sampled(0, 0, minute(99.5)));
  expect(healthChecks(given).find(({ name }) => name === 'lag')).toMatchObject({
    status: 'unknown',
    message: 'The index is 30 s behind the source.',
  });
});

test('no check of live sync is green without a recent measure', () => {
  const statuses = (rest?: Partial<HealthFacts>) =>
    healthChecks(facts([live(1)], rest)).flatMap(({ name, status }) =>
      ['delivery', 'wal'].includes(name) ? status : [],
    );
  expect(statuses(sampled(0))).toEqual(['ok', 'ok']);
  expect(statuses()).toEqual(['unknown']);
  expect(statuses(sampled(0, 0, minute(90)))).toEqual(['unknown', 'unknown']);
  const slot = { measuredAt: minute(100), retainedBytes: 2 ** 31 };
  expect(statuses({ ...sampled(0, 56, minute(90)), slot })).toEqual(['unknown', 'warning']);
});

test('freshness stops at the last pass where a part is not followed, and where a pass is owed', () => {
  const following = [live(1, 'running', { deliveredUpTo: minute(99) })];
  const fresh = (index) => freshAt(facts(following, loadedBy(1, minute(10), index)));
  const unfollowed = [{ entry: 'books', reason: 'It is a view.' }];
  expect([
    fresh({ passedAt: minute(50) }),
    fresh({ unfollowed }),
    fresh({ unfollowed, passedAt: minute(50) }),
    fresh({ passOwedSince: minute(70) }),
  ]).toEqual([99, 10, 50, 70].map(minute));
});

test('a read-back that is long overdue warns and alerts, unless it is under way', () => {
  const drift = (index) => {
    const given = facts([live(1)], {
      now: minute(300),
      ...loadedBy(1, minute(10), { countedAt: minute(300), ...index }),
    });
    return [
      healthChecks(given).find(({ name }) => name === 'drift').status,
      alertConditions(given, DEFAULT_THRESHOLDS).drift,
    ];
  };
  const compared = (at) => ({ comparison: { at: minute(at).toISOString(), documents: 3, differed: 0 } });
  expect(drift(compared(200))).toEqual(['ok', 'well']);
  expect(drift(compared(100))).toEqual(['warning', { wrong: expect.stringContaining('has not compared books') }]);
  expect(drift({ ...compared(100), progress: { at: minute(299).toISOString() } })).toEqual(['ok', 'well']);
});
