import { afterAll, beforeEach, expect, test } from 'vitest';
import { uniqueName } from '@/lib/local/testing';
import { applyFile, exportFile, getFileSchema } from '@/lib/model/api/files';
import { findConnection, unsealConnection } from '@/lib/store/connections';
import { findPipeline } from '@/lib/store/pipelines';
import { createRun, getRun } from '@/lib/store/run-control';
import { startTestApi } from '../http/testing/test-api';

const api = await startTestApi();
const { db } = api.store;
afterAll(api.close);

let name: string;
let text: string;
beforeEach(() => {
  name = uniqueName();
  text = `version: 1
connections:
  ${name}_db: { type: postgres, url: "postgres://reader:first-secret@127.0.0.1/library" }
  ${name}_search: { type: meilisearch, url: "http://127.0.0.1:7700", apiKey: second-secret }
pipeline:
  name: ${name}
  source: ${name}_db
  destinations: [{ connection: ${name}_search }]
  indexes:
    - { name: books, table: books, fields: [{ name: id, type: long }] }
`;
});

const apply = (text: string, dryRun?: boolean) => api.admin.call(applyFile, { body: { text, dryRun } });
const exported = async () => api.editor.call(exportFile, { params: { id: (await findPipeline(db, name))!.id } });
const stored = async (suffix: string) => unsealConnection(api.store, (await findConnection(db, name + suffix))!);

test('the same file twice, even at once, makes one version', async () => {
  const replies = await Promise.all([apply(text), apply(text)]);
  expect(replies.map(({ pipeline }) => [pipeline.action, pipeline.version]).sort()).toEqual([
    ['create', 1],
    ['none', 1],
  ]);
  expect(await apply(text)).toMatchObject({
    connections: [{ action: 'none' }, { action: 'none' }],
    changes: [],
    rebuilds: [],
  });
});

test('a dry run saves nothing, and tells a change that needs a rebuild from one that does not', async () => {
  expect((await apply(text, true)).pipeline).toEqual({ name, version: 1, action: 'create' });
  expect([await findPipeline(db, name), await findConnection(db, `${name}_db`)]).toEqual([undefined, undefined]);

  await apply(text);
  const rebuildsAfter = async (from: string, to: string) => (await apply(text.replace(from, to), true)).rebuilds;
  expect(await rebuildsAfter('type: long', 'type: keyword')).toEqual(['books']);
  expect(await rebuildsAfter('7700', '7701')).toEqual(['books']);
  expect(await rebuildsAfter('table: books', 'table: books, onError: skip')).toEqual([]);
  const rotated = await apply(text.replace('second-secret', 'third-secret'), true);
  expect(rotated).toMatchObject({
    connections: [{ action: 'none' }, { action: 'update', keys: ['apiKey'] }],
    rebuilds: [],
  });
  expect(JSON.stringify(rotated)).not.toContain('-secret');
  expect((await findPipeline(db, name))?.version).toBe(1);
});

test('a file that names an unknown connection saves nothing, and gives the line', async () => {
  const refusal = await api.admin.refusal(applyFile, {
    body: { text: text.replace(`source: ${name}_db`, `source: ${name}_bd`) },
  });
  expect(refusal.problems).toMatchObject([
    { code: 'unknown_connection', line: 7, remedy: `Did you mean "${name}_db"?` },
  ]);
  expect(await findConnection(db, `${name}_search`)).toBeUndefined();
});

test('an export applied where it came from keeps the stored secrets, but never for a new address', async () => {
  await apply(text);
  const file = await exported();
  expect(file).not.toContain('-secret');
  expect((await apply(file)).connections).toMatchObject([{ action: 'none' }, { action: 'none' }]);
  expect(await stored('_db')).toMatchObject({ url: expect.stringContaining('first-secret') });
  expect(await stored('_search')).toMatchObject({ apiKey: 'second-secret' });

  await apply(file.replace('7700', '7701'));
  expect(await stored('_search')).toMatchObject({
    apiKey: { env: `INDEXLOOM_CONN_${name}_SEARCH_API_KEY`.toUpperCase() },
  });
});

test('an editor may apply a file only if it leaves the connections alone, and cannot test a guessed secret', async () => {
  const refusal = async (text: string) =>
    (await api.editor.refusal(applyFile, { body: { text, dryRun: true } })).status;
  expect(await refusal(text)).toBe(403);
  await apply(text);
  const file = await exported();
  expect([await refusal(text), await refusal(file.replace('7700', '7701'))]).toEqual([403, 403]);
  const { pipeline } = await api.editor.call(applyFile, { body: { text: file.replace('long', 'keyword') } });
  expect(pipeline).toMatchObject({ action: 'update', version: 2 });
});

test('a change to a shared connection names the other pipelines', async () => {
  await apply(text);
  const other = text.replace(`name: ${name}`, `name: ${name}_2`);
  expect((await apply(other.replace('7700', '7701'))).connections[1]?.sharedWith).toEqual([name]);
});

test('live sync moves to the applied version', async () => {
  const pipelineId = (await apply(text)).pipeline.id!;
  const { run } = await createRun(db, { pipelineId, mode: 'live', trigger: 'manual', startedBy: 'admin' });
  const edited = text.replace('long', 'keyword');
  expect((await apply(edited, true)).liveRunId).toBe(run.id);
  expect((await getRun(db, run.id)).version).toBe(1);
  await apply(edited);
  expect((await getRun(db, run.id)).version).toBe(2);
});

test('the JSON Schema is public', async () => {
  expect(await api.nobody.call(getFileSchema)).toMatchObject({ required: ['version', 'pipeline'] });
});
