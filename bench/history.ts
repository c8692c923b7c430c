import { range } from 'es-toolkit';
import { randomKey } from '@/lib/local/random-key';
import { builtCommand, createTestDatabase, freePort } from '@/lib/local/testing';
import { createFirstAdmin, signIn } from '@/lib/local/testing/api-client';
import { launch } from '@/lib/local/testing/app';
import { getPipelineStatus, listPipelines, listSamples, listTimeline, listWorkers } from '@/lib/model/api/monitoring';
import { listPipelineNames } from '@/lib/model/api/pipelines';
import { apiUrl } from '@/lib/model/api/request';
import { listRuns, type RunFilter } from '@/lib/model/api/runs';
import { openStore, type Store } from '@/lib/store/store';
import { addPipelineWithHistory, secondsAgo } from '@/lib/store/testing/history';
import { buildWeb } from '@/scripts/build-web.js';
import type { Defer } from './clean-up';
import { count, percentile, timeMs, type Figure } from './figures';
import type { Workbench } from './workbench';

const PIPELINES = 20;
const LIVE_PIPELINES = 5;
const DAYS = 90;
const VISITS = 10;
const TARGET_MS = 200;

/** Runs spread evenly over the retention period, each with two indexes, a log and a sample. One in 51 failed. */
const FINISHED_RUNS = `
  with added as (
    insert into indexloom.runs (pipeline_id, version, mode, status, trigger, started_by, created_at, started_at, finished_at)
    select ($1::uuid[])[1 + n % ${PIPELINES}], 1, case when n % 7 = 0 then 'repair' else 'incremental' end,
      case when n % 51 = 0 then 'failed' else 'succeeded' end, 'schedule', 'schedule', at, at, at + interval '2 s'
    from generate_series(1, $2::int) n, lateral (select now() - interval '${DAYS} days' * (1 - n::float / $2) as at) _
    returning *
  ), targets as (
    insert into indexloom.run_targets (run_id, destination, entry, index_name, status, read, written)
    select id, 'search', entry, entry, status, 100, 100 from added, unnest(array['books', 'authors']) entry
  ), events as (
    insert into indexloom.run_events (run_id, at, level, message, phase)
    select id, created_at, 'info', step, step from added, unnest(array['queued', 'preparing', 'loading']) step
  )
  insert into indexloom.samples (run_id, pipeline_id, at, documents)
  select id, pipeline_id, finished_at, 200 from added where finished_at > now() - interval '8 days'`;

const LIVE_SAMPLES = `
  insert into indexloom.samples (run_id, pipeline_id, at, documents, lag_ms, backlog, retained_wal_bytes)
  select id, pipeline_id, at, extract(epoch from at - started_at), 40, 3, 65536
  from generate_series($1::timestamptz, $2::timestamptz, $3::interval) at, indexloom.runs where mode = 'live' order by at`;

/** Gives the ids of the pipelines. The first has had no run since the history began; the next few are live. */
async function fillHistory(store: Store, runs: number): Promise<string[]> {
  const ids: string[] = [];
  const createdAt = secondsAgo(DAYS * 86_400);
  for (const position of range(PIPELINES + 1)) {
    const pipeline = await addPipelineWithHistory(store);
    const live = position > 0 && position <= LIVE_PIPELINES;
    await (live
      ? pipeline.load('live', 'running', { createdAt, phase: 'following' })
      : pipeline.load('full', 'succeeded', { createdAt }));
    ids.push(pipeline.id);
  }
  await store.pool.query(FINISHED_RUNS, [ids.slice(1), runs]);
  // Workers thin the samples every hour, so this is as many as they ever leave unthinned.
  await store.pool.query(LIVE_SAMPLES, [secondsAgo(8 * 86_400), secondsAgo(8400), '20 min']);
  await store.pool.query(LIVE_SAMPLES, [secondsAgo(8397), new Date(), '3 s']);
  await store.pool.query('vacuum analyze');
  return ids;
}

/** For each screen, its views. A view is a page, and the requests that the browser then sends together. */
function screens([idle, live]: string[]): Record<string, [page: string, ...requests: string[]][]> {
  const filters: (RunFilter & { cursor?: number })[] = [
    {},
    { cursor: 1000 },
    { pipelineId: idle },
    { pipelineId: live, status: ['failed'], mode: 'repair' },
    { status: ['succeeded'], mode: 'verify' },
    { to: secondsAgo((DAYS - 1) * 86_400).toISOString() },
  ];
  const windows = ['1h', '7d'] as const;
  return {
    'Runs page': filters.map((query) => ['/runs', apiUrl(listPipelineNames, {}), apiUrl(listRuns, { query })]),
    Overview: windows.map((window) => [
      '/',
      apiUrl(listPipelines, {}),
      apiUrl(listWorkers, {}),
      apiUrl(listSamples, { query: { window } }),
    ]),
    'Pipeline page': [idle!, live!].map((id) => [
      `/pipelines/${id}`,
      apiUrl(getPipelineStatus, { params: { id } }),
      apiUrl(listTimeline, { params: { id }, query: { limit: 10 } }),
      apiUrl(listSamples, { query: { pipelineId: id, window: '7d' } }),
    ]),
  };
}

export async function history(bench: Workbench, defer: Defer): Promise<Figure[]> {
  buildWeb();
  const database = await createTestDatabase(undefined, bench.serverUrl);
  defer(database.drop);
  const store = openStore({ url: database.url, secret: randomKey(), role: 'bench' });
  defer(() => store.pool.end());
  const env = { INDEXLOOM_DATABASE_URL: database.url, INDEXLOOM_SECRET: store.secret };
  const web = launch(await builtCommand(), ['web', '--port', String(await freePort())], env);
  defer(web.stop);
  const appUrl = await createFirstAdmin(web);
  const cookie = await signIn(appUrl);
  const ids = await fillHistory(store, bench.products);

  async function get(path: string): Promise<void> {
    const response = await fetch(appUrl + path, { headers: { cookie }, redirect: 'error' });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
  }

  const figures: Figure[] = [];
  for (const [screen, views] of Object.entries(screens(ids))) {
    let [median, p95] = [0, 0];
    for (const [page, ...requests] of views) {
      const visit = (): Promise<unknown> => get(page).then(() => Promise.all(requests.map(get)));
      await visit();
      const times: number[] = [];
      while (times.length < VISITS * bench.repeats) times.push(await timeMs(visit));
      console.error(`  ${Math.round(percentile(times, 50))} ms: ${requests.at(-1)}`);
      [median, p95] = [Math.max(median, percentile(times, 50)), Math.max(p95, percentile(times, 95))];
    }
    figures.push({
      work: `${screen} with ${count(bench.products)} runs in the history, slowest of ${views.length} views`,
      measured: `median ${Math.round(median)} ms, p95 ${Math.round(p95)} ms`,
      target: `p95 ${TARGET_MS} ms`,
      met: p95 <= TARGET_MS,
    });
  }
  return figures;
}
