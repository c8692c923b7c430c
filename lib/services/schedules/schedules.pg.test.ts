import { eq } from 'drizzle-orm';
import { range } from 'es-toolkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createTestDatabase } from '@/lib/local/testing';
import { getPipelineStatus } from '@/lib/model/api/monitoring';
import { cancelRun, listRuns } from '@/lib/model/api/runs';
import { createSchedule, deleteSchedule, listSchedules, updateSchedule } from '@/lib/model/api/schedules';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { saveConnection } from '@/lib/store/connections/connections';
import { savePipeline } from '@/lib/store/pipelines/pipelines';
import { schedules } from '@/lib/store/schema/monitoring';
import { addPipelineWithHistory, secondsAgo } from '@/lib/store/testing/history';
import { startTestApi, type TestApi } from '../http/testing/test-api';
import { fireDueSchedules } from './fire-due-schedules';

/** So rare that only the tests make it due. */
const LEAP_DAY = '0 3 29 2 *';

let api: TestApi;
beforeAll(async () => void (api = await startTestApi()));
afterAll(() => api.close());

const checkOf = async (pipeline: { params: { id: string } }) =>
  (await api.viewer.call(getPipelineStatus, pipeline)).checks.find(({ name }) => name === 'schedules');

async function scheduled(mode: 'full' | 'repair') {
  const pipeline = await addPipelineWithHistory(api.store);
  const { params } = pipeline;
  const { id } = await api.editor.call(createSchedule, { params, body: { mode, cron: LEAP_DAY } });
  return {
    pipeline,
    id,
    dueSince: (seconds: number) =>
      api.store.db
        .update(schedules)
        .set({ nextAt: secondsAgo(seconds) })
        .where(eq(schedules.id, id)),
    runs: async () => (await api.viewer.call(listRuns, { query: { pipelineId: pipeline.id, mode } })).items,
    read: async () => (await api.viewer.call(listSchedules, { params })).items[0]!,
  };
}

test('a tick fires once among eight workers, and years of missed ticks are one', async () => {
  const schedule = await scheduled('repair');
  const check = () => checkOf(schedule.pipeline);
  await schedule.dueSince(20 * 365 * 86_400);
  expect(await check()).toMatchObject({ status: 'warning', message: expect.stringContaining('overdue') });

  await Promise.all(range(8).map(() => fireDueSchedules(api.store)));
  const runs = await schedule.runs();
  expect(runs).toMatchObject([{ status: 'queued', trigger: 'schedule', startedBy: 'schedule' }]);
  // A second firing would have found that run, and said so.
  expect(await schedule.read()).toMatchObject({ skipReason: null, lastTickAt: expect.any(String) });
  expect(await check()).toMatchObject({ status: 'ok' });

  await api.editor.call(cancelRun, { params: { id: runs[0]!.id } });
  await fireDueSchedules(api.store);
  expect(await schedule.runs()).toHaveLength(1);
});

test('runs do not pile up: a tick is skipped, with the reason, until the last run has ended', async () => {
  const schedule = await scheduled('repair');
  const tick = () => schedule.dueSince(1).then(() => fireDueSchedules(api.store));
  await tick();
  await tick();
  const [first, ...others] = await schedule.runs();
  expect(others).toEqual([]);
  expect((await schedule.read()).skipReason).toBe(`Run ${first!.id} had not finished.`);

  await api.editor.call(cancelRun, { params: { id: first!.id } });
  await tick();
  expect(await schedule.runs()).toMatchObject([{ status: 'queued' }, { status: 'cancelled' }]);
  expect((await schedule.read()).skipReason).toBeNull();
});

test('beside live sync a load is skipped, and the schedules after it still fire', async () => {
  const [load, repair] = [await scheduled('full'), await scheduled('repair')];
  const live = await load.pipeline.run('live', 'running');
  await Promise.all([load.dueSince(2), repair.dueSince(1)]);
  await fireDueSchedules(api.store);
  expect([(await load.runs()).length, (await repair.runs()).length]).toEqual([0, 1]);
  expect((await load.read()).skipReason).toBe(`Live sync (run ${live.id}) is writing this pipeline's indexes.`);
});

test('a schedule is shown in words and in its zone, and fires nothing while it is off', async () => {
  const schedule = await scheduled('repair');
  const params = { id: schedule.id };
  const body = { mode: 'repair', cron: ' 0  9 * * * ', timeZone: ' Asia/Kolkata' } as const;
  expect(await api.editor.call(updateSchedule, { params, body })).toMatchObject({
    cron: '0 9 * * *',
    description: 'At 09:00, every day',
    nextTimes: range(3).map(() => expect.stringMatching(/T03:30:00.000Z$/)),
  });
  expect(await api.editor.refusal(updateSchedule, { params, body: { ...body, cron: 'nightly' } })).toMatchObject({
    status: 422,
    code: 'invalid_cron',
  });

  await api.editor.call(updateSchedule, { params, body: { ...body, enabled: false } });
  await schedule.dueSince(1);
  await fireDueSchedules(api.store);
  expect([await schedule.runs(), (await schedule.read()).nextTimes]).toEqual([[], []]);

  await api.editor.call(deleteSchedule, { params });
  expect(await schedule.read()).toBeUndefined();
});

test('a double click saves one schedule, and no change makes a twin of it', async () => {
  const { params } = await addPipelineWithHistory(api.store);
  const body = { mode: 'repair', cron: LEAP_DAY } as const;
  const saved = await Promise.all(range(4).map(() => api.editor.call(createSchedule, { params, body })));
  expect(new Set(saved.map(({ id }) => id)).size).toBe(1);
  expect((await api.viewer.call(listSchedules, { params })).items).toHaveLength(1);

  const { id } = await api.editor.call(createSchedule, { params, body: { ...body, mode: 'verify' } });
  expect(await api.editor.refusal(updateSchedule, { params: { id }, body })).toMatchObject({ status: 409 });
  await api.editor.call(updateSchedule, { params: { id: saved[0]!.id }, body: { ...body, enabled: false } });
  expect(await api.editor.refusal(createSchedule, { params, body })).toMatchObject({ remedy: 'Switch that one on.' });
});

test('a twin that is stored already is pointed out, and can be switched off', async () => {
  const { pipeline } = await scheduled('repair');
  const body = { mode: 'repair', cron: LEAP_DAY, timeZone: 'UTC', enabled: true } as const;
  await api.store.db.insert(schedules).values({ ...body, pipelineId: pipeline.id, nextAt: secondsAgo(-3600) });
  const { items } = await api.viewer.call(listSchedules, pipeline);
  expect(items).toMatchObject([{ warning: null }, { warning: { message: 'It repeats another schedule.' } }]);
  const off = { params: { id: items[1]!.id }, body: { ...body, enabled: false } };
  expect(await api.editor.call(updateSchedule, off)).toMatchObject({ enabled: false, warning: null });
});

test('an incremental schedule with no key is refused, and one that loses its key warns', async () => {
  const { id, params, definition } = await addPipelineWithHistory(api.store);
  const save = (...entries: Partial<IndexEntry>[]) => {
    const indexes = entries.map((entry) => ({ ...definition.indexes[0]!, ...entry }));
    return savePipeline(api.store.db, { id, definition: { ...definition, indexes }, author: 'test' });
  };
  const warning = async () => (await api.viewer.call(listSchedules, { params })).items[0]!.warning?.message;
  const body = { mode: 'incremental', cron: LEAP_DAY } as const;
  const never = 'The schedule for Incremental never runs: books has no key.';
  await save({ key: [] });
  expect(await api.editor.refusal(createSchedule, { params, body })).toMatchObject({ status: 422, message: never });

  await save({}, { name: 'drafts', key: [], enabled: false });
  const schedule = await api.editor.call(createSchedule, { params, body });
  expect(schedule.warning).toBeNull();
  await save({}, { name: 'drafts', key: [] });
  expect(await warning()).toBe('The schedule for Incremental never runs for every index: drafts has no key.');
  await save({ cursor: 'at', key: [] });
  expect(await warning()).toBe('The schedule for Incremental never runs: books has no key.');
  await save({ enabled: false });
  expect(await warning()).toBe('The schedule for Incremental never runs: the pipeline has no enabled index.');
  await save({ key: [] });
  expect(await warning()).toBe(never);
  expect(await checkOf({ params })).toMatchObject({ status: 'warning', message: never });

  await api.editor.call(updateSchedule, { params: { id: schedule.id }, body: { ...body, enabled: false } });
  expect(await api.editor.refusal(updateSchedule, { params: { id: schedule.id }, body })).toMatchObject({
    message: never,
  });
});

test('an incremental schedule is refused when the source shows that its cursor cannot be followed', async () => {
  const database = await createTestDatabase('create table books (id int primary key, title text, at timestamptz)');
  onTestFinished(() => database.drop());
  await saveConnection(api.store, { name: 'library', connection: { type: 'postgres', url: database.url } });
  const { id, params, definition } = await addPipelineWithHistory(api.store);
  async function scheduleWith(cursor: string) {
    const indexes = [{ ...definition.indexes[0]!, cursor }];
    await savePipeline(api.store.db, { id, definition: { ...definition, source: 'library', indexes }, author: 'test' });
    return (await api.editor.send(createSchedule, { params, body: { mode: 'incremental', cron: LEAP_DAY } })).json();
  }
  expect([await scheduleWith('title'), await scheduleWith('gone'), await scheduleWith('at')]).toMatchObject([
    { code: 'schedule_cannot_run', message: expect.stringContaining('books.title is of type text') },
    { code: 'schedule_cannot_run', message: expect.stringContaining('gone') },
    { mode: 'incremental', warning: null },
  ]);
});

test('a load beside live sync says that it never runs, whichever came first, and a repair does not', async () => {
  const { pipeline, read } = await scheduled('full');
  expect((await read()).warning).toBeNull();
  await pipeline.run('live', 'running');
  const add = (mode: 'full' | 'repair') =>
    api.editor.call(createSchedule, { ...pipeline, body: { mode, cron: '@yearly' } });
  const warning = { message: 'The schedule for Full load never runs while live sync is on.' };
  expect([await read(), await add('full'), await add('repair')]).toMatchObject([
    { warning },
    { warning },
    { warning: null },
  ]);
  expect(await checkOf(pipeline)).toMatchObject({ status: 'warning', ...warning });
});
