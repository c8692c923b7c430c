import { range, sumBy } from 'es-toolkit';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { getMetrics, getPipelineStatus, listSamples, listTimeline, listWorkers } from '@/lib/model/api/monitoring';
import { listPipelineNames, savePipeline } from '@/lib/model/api/pipelines';
import { getRun, listRunEvents, listRuns, type RunFilter } from '@/lib/model/api/runs';
import { getReadiness } from '@/lib/model/api/system';
import { registerWorker } from '@/lib/store/runs/workers';
import { pipelines } from '@/lib/store/schema/pipelines';
import { runEvents, samples, workers } from '@/lib/store/schema/runs';
import { addPipelineWithHistory, secondsAgo } from '@/lib/store/testing/history';
import { pruneHistory } from '../history/prune-history';
import { startTestApi, type TestApi } from '../http/testing/test-api';

let api: TestApi;
beforeAll(async () => void (api = await startTestApi()));
afterAll(() => api.close());
beforeEach(async () => {
  await api.store.db.delete(pipelines);
  await api.store.db.delete(workers);
});

const daysAgo = (days: number) => secondsAgo(days * 86_400);
const runIds = async (query: RunFilter = {}) => (await api.viewer.call(listRuns, { query })).items.map(({ id }) => id);
const addWorker = (id: string, heartbeatAt: Date) =>
  registerWorker(api.store.db, { id, host: id, pid: 1, foreground: false, heartbeatAt });

test('a queued run says that no worker is alive, until one is', async () => {
  const pipeline = await addPipelineWithHistory(api.store);
  const params = { id: (await pipeline.run('full', 'queued')).id };
  const seen = async () => [
    (await api.viewer.call(getRun, { params })).unattended,
    (await api.viewer.call(getPipelineStatus, pipeline)).health,
    (await api.nobody.call(getReadiness)).workers,
  ];
  await addWorker('silent', secondsAgo(60));
  expect(await seen()).toEqual([true, 'attention', 0]);
  await addWorker('alive', secondsAgo(-600));
  expect(await seen()).toEqual([false, 'loading', 1]);
  expect((await api.viewer.call(listWorkers)).items.map(({ alive }) => alive)).toEqual([false, true]);
});

test('the time in each phase counts every stay since the run was last queued', async () => {
  const pipeline = await addPipelineWithHistory(api.store);
  const params = { id: (await pipeline.run('live', 'running')).id };
  const phases = ['loading', 'queued', 'loading', ...range(40).flatMap(() => ['comparing', 'following'])];
  await api.store.db.delete(runEvents);
  await api.store.db
    .insert(runEvents)
    .values(
      phases.map((phase, n) => ({ runId: params.id, level: 'info', message: '', phase, at: new Date(n * 1000) })),
    );
  const { phaseMs } = await api.viewer.call(getRun, { params });
  expect(phaseMs).toEqual({ queued: 1000, loading: 1000, comparing: 40_000, following: 39_000 });
});

test('a viewer is not told the value that made a run fail', async () => {
  const pipeline = await addPipelineWithHistory(api.store);
  for (const code of ['value_error', 'task_failed', 'document_rejected']) {
    const error = { code, message: 'Not an integer: "ada@example.com"' };
    const params = { id: (await pipeline.run('full', 'failed', { error, target: { status: 'failed', error } })).id };
    const seenBy = async (role: 'viewer' | 'editor') =>
      JSON.stringify([await api[role].call(getRun, { params }), await api[role].call(getPipelineStatus, pipeline)]);
    expect(await seenBy('editor')).toContain('ada@example.com');
    expect(await seenBy('viewer')).not.toContain('ada@example.com');
  }
});

test('many failures in a row leave the freshness of the last success, and retries do not revive mended drift', async () => {
  const pipeline = await addPipelineWithHistory(api.store);
  await pipeline.load('full', 'succeeded', { createdAt: daysAgo(4) });
  await pipeline.run('verify', 'drift', { createdAt: daysAgo(3), target: { stale: 1 } });
  const repair = await pipeline.run('repair', 'succeeded', { createdAt: daysAgo(2) });
  for (let count = 0; count < 6; count++) {
    await pipeline.run('repair', 'succeeded', { options: { rejectedOnly: true } });
    await pipeline.run('full', 'failed');
  }
  const { freshAt, checks } = await api.viewer.call(getPipelineStatus, pipeline);
  expect(freshAt).toBe(repair.startedAt!.toISOString());
  expect(Object.fromEntries(checks.map(({ name, status }) => [name, status]))).toMatchObject({
    runs: 'failing',
    drift: 'ok',
  });
});

test('a version that changes documents needs attention, and one that does not needs none', async () => {
  const { params, definition, load } = await addPipelineWithHistory(api.store);
  await load('full', 'succeeded');
  const healthAfter = async (baseVersion: number, change: Partial<typeof definition>) => {
    await api.editor.call(savePipeline, { params, body: { baseVersion, definition: { ...definition, ...change } } });
    return (await api.viewer.call(getPipelineStatus, { params })).health;
  };
  expect(await healthAfter(1, { onError: 'skip' })).toBe('healthy');
  const fields = [{ name: 'id', type: 'keyword' as const }];
  expect(await healthAfter(2, { indexes: [{ ...definition.indexes[0]!, fields }] })).toBe('attention');
});

test('runs are filtered, and a run that is added meanwhile does not shift the pages', async () => {
  const [books, other] = [await addPipelineWithHistory(api.store), await addPipelineWithHistory(api.store)];
  const on = (day: number) => ({ createdAt: new Date(`2026-03-0${day}T00:00Z`) });
  const [first, second, third, fourth] = [
    await books.run('full', 'failed', on(1)),
    await other.run('full', 'succeeded', on(2)),
    await books.run('verify', 'drift', on(3)),
    await books.run('full', 'succeeded', on(4)),
  ].map(({ id }) => id);
  expect(await runIds({ pipelineId: books.id, mode: 'full' })).toEqual([fourth, first]);
  expect(await runIds({ status: ['failed', 'drift'] })).toEqual([third, first]);
  expect(await runIds({ from: '2026-03-02', to: '2026-03-04T01:00:00+01:00' })).toEqual([third, second]);

  const page = await api.viewer.call(listRuns, { query: { limit: 2 } });
  await books.run('full', 'queued');
  expect(await api.viewer.call(listRuns, { query: { limit: 2, cursor: Number(page.nextCursor) } })).toMatchObject({
    items: [{ id: second }, { id: first }],
    nextCursor: null,
  });
  for (const query of [{ cursor: 'next' }, { limit: 201 }, { from: 'yesterday' }]) {
    expect((await api.viewer.send(listRuns, { query })).status).toBe(400);
  }
});

test('pipelines are named in alphabetical order, whatever their capitals', async () => {
  const zebra = await addPipelineWithHistory(api.store, 'Zebra');
  const apple = await addPipelineWithHistory(api.store, 'apple');
  expect((await api.viewer.call(listPipelineNames)).items).toEqual([
    { id: apple.id, name: 'apple' },
    { id: zebra.id, name: 'Zebra' },
  ]);
});

test('the timeline pages through runs and edits together', async () => {
  const { params, definition, run } = await addPipelineWithHistory(api.store);
  await run('full', 'failed');
  await api.editor.call(savePipeline, {
    params,
    body: { baseVersion: 1, definition: { ...definition, onError: 'skip' } },
  });
  await run('verify', 'succeeded');
  const seen = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await api.viewer.call(listTimeline, { params, query: { limit: 1, cursor: cursor as never } });
    seen.push(...page.items.map((item) => (item.kind === 'run' ? item.run.mode : `${item.version} by ${item.author}`)));
    cursor = page.nextCursor;
  }
  expect(seen).toEqual(['verify', '2 by key editor', 'full', '1 by test']);
});

test('a chart counts the documents of its period once, and leaves gaps where nothing was measured', async () => {
  const pipeline = await addPipelineWithHistory(api.store);
  const live = await pipeline.run('live', 'running', { createdAt: daysAgo(1) });
  await pipeline.sample(live.id, { at: secondsAgo(7200), documents: 1000, lagMs: 9000 });
  await pipeline.sample(live.id, { at: secondsAgo(600), documents: 1010, lagMs: 20, backlog: 3 });
  await pipeline.sample(live.id, { at: secondsAgo(300), documents: 1015, lagMs: 0, backlog: 0 });
  await pipeline.sample((await pipeline.run('repair', 'succeeded')).id, { documents: 2 });

  const { items } = await api.viewer.call(listSamples, { query: { pipelineId: pipeline.id, window: '1h' } });
  expect(items).toHaveLength(60);
  expect(items.filter(({ documents }) => documents > 0)).toMatchObject([
    { documents: 10, lagMs: 20, backlog: 3 },
    { documents: 5, lagMs: 0, backlog: 0 },
    { documents: 2, lagMs: null, backlog: null },
  ]);
});

test('metrics give documents, lag, backlog, retained WAL, rejections and workers, whatever a pipeline is called', async () => {
  await addWorker('alive', secondsAgo(-600));
  const pipeline = await addPipelineWithHistory(api.store, 'a "b" \\ c');
  const target = { read: 12, written: 11, rejected: 1 };
  const live = await pipeline.load('live', 'running', { phase: 'following', workerId: 'alive', target });
  const at = new Date();
  await pipeline.sample(live.id, { at, lagMs: 1500, backlog: 7, retainedWalBytes: 4096 });
  await pipeline.run('verify', 'queued');

  const label = String.raw`pipeline="a \"b\" \\ c"`;
  expect((await api.viewer.call(getMetrics)).split('\n')).toEqual(
    expect.arrayContaining([
      'indexloom_workers 1',
      'indexloom_runs_queued 1',
      `indexloom_pipeline_health{${label},health="healthy"} 1`,
      `indexloom_pipeline_health{${label},health="failing"} 0`,
      `indexloom_run_documents{${label},mode="live",outcome="written"} 11`,
      `indexloom_rejections{${label}} 0`,
      `indexloom_fresh_timestamp_seconds{${label}} ${(at.getTime() - 1500) / 1000}`,
      `indexloom_lag_seconds{${label}} 1.5`,
      `indexloom_backlog_keys{${label}} 7`,
      `indexloom_retained_wal_bytes{${label}} 4096`,
    ]),
  );
});

test('retention deletes what is old, and keeps what health, the index and unfinished runs rest on', async () => {
  const { db } = api.store;
  const pipeline = await addPipelineWithHistory(api.store);
  const old = { createdAt: daysAgo(100) };
  const kept = [await pipeline.load('incremental', 'succeeded', old), await pipeline.run('live', 'paused', old)];
  const doomed = await pipeline.run('incremental', 'succeeded', old);
  for (const days of [100, 100, 100, 40, 1])
    kept.push(await pipeline.run('incremental', 'succeeded', { createdAt: daysAgo(days) }));
  const runId = kept[1]!.id;
  await db
    .insert(runEvents)
    .values([
      { runId, level: 'info', message: 'phase', at: daysAgo(100), phase: 'following' },
      ...range(2001).map(() => ({ runId, level: 'info' as const, message: 'old', at: daysAgo(31) })),
      { runId, level: 'info', message: 'new', at: daysAgo(29) },
    ]);
  for (const days of [10, 9]) await pipeline.sample(runId, { at: daysAgo(days), backlog: days });
  const before = await api.viewer.call(getPipelineStatus, pipeline);

  await expect(pruneHistory(api.store, { INDEXLOOM_RUN_RETENTION_DAYS: '0' })).rejects.toThrow(/is "0", so no history/);
  expect(await pruneHistory(api.store, { INDEXLOOM_RUN_RETENTION_DAYS: ' 365 ' })).toMatchObject({
    runs: 0,
    events: 2001,
  });
  await Promise.all([pruneHistory(api.store, {}), pruneHistory(api.store, {})]);

  expect(await runIds()).toEqual(kept.map(({ id }) => id).reverse());
  expect(await api.viewer.refusal(getRun, { params: doomed })).toMatchObject({ status: 404 });
  const { items } = await api.viewer.call(listRunEvents, { params: { id: runId } });
  expect(items.map(({ message }) => message)).toEqual(['new', 'phase']);
  expect(await db.select().from(samples)).toMatchObject([{ backlog: 9 }]);
  expect(await api.viewer.call(getPipelineStatus, pipeline)).toMatchObject({
    health: before.health,
    freshAt: before.freshAt,
  });
});

test('old samples are thinned, and the charts show the same afterwards', async () => {
  const pipeline = await addPipelineWithHistory(api.store);
  const { id: runId } = await pipeline.run('live', 'running', { createdAt: secondsAgo(6 * 3600) });
  await api.store.db.insert(samples).values(
    range(600).map((step) => ({
      ...{ runId, pipelineId: pipeline.id, at: secondsAgo((600 - step) * 30), documents: step * 3 },
      ...{ lagMs: (step * 37) % 101, backlog: (step * 11) % 53, retainedWalBytes: (step * 7) % 89 },
    })),
  );
  const measured = async (window: '24h' | '7d') =>
    (await api.viewer.call(listSamples, { query: { window } })).items.filter(({ lagMs }) => lagMs !== null);
  const before = [await measured('24h'), await measured('7d')];
  expect(sumBy(before[0]!, ({ documents }) => documents)).toBe(599 * 3);

  await pruneHistory(api.store, {});
  expect([await measured('24h'), await measured('7d')]).toEqual(before);
  expect(await api.store.db.$count(samples)).toBeLessThan(180);
  const { rows } = await api.store.pool.query('select count(*)::int from indexloom.samples where at > $1', [
    secondsAgo(3555),
  ]);
  expect(rows[0].count).toBeGreaterThan(100);
});
