import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { uniqueName } from '@/lib/local/testing';
import { applyFile, exportFile, getFileSchema } from '@/lib/model/api/files';
import { getPipeline, savePipeline } from '@/lib/model/api/pipelines';
import { findConnection, unsealConnection } from '@/lib/store/connections/connections';
import { findPipeline } from '@/lib/store/pipelines/pipelines';
import { createRun, getRun } from '@/lib/store/runs/control';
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
const force = (text: string) => api.admin.call(applyFile, { body: { text, changeConnections: true } });
const refusal = (text: string) => api.admin.refusal(applyFile, { body: { text } });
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

  const moved = file.replace('7700', '7701');
  const loss = `The file discards the stored key of "${name}_search", and holds no other.`;
  expect(await apply(moved, true)).toMatchObject({
    connections: [{ consequences: [] }, { consequences: [loss] }],
    unsetVariables: [`INDEXLOOM_CONN_${name}_SEARCH_API_KEY`.toUpperCase()],
  });
  expect(await refusal(moved)).toMatchObject({ status: 409, message: expect.stringContaining(loss) });
  expect(await stored('_search')).toMatchObject({ apiKey: 'second-secret' });

  await force(moved);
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

const renamed = (text: string) => text.replace(`name: ${name}`, `name: ${name}_2`);

test.each([
  ['127.0.0.1/', '127.0.0.2/', 'changes the address of'],
  ['127.0.0.1/', '127.0.0.1:5433/', 'changes the address of'],
  ['/library', '/other', 'changes the database of'],
  ['reader:', 'writer:', 'changes the user of'],
  ['/library', '/library?options=-csearch_path%3Dother', 'changes the options of'],
  ['7700', '7700/other', 'changes the address of'],
  ['"http://127.0.0.1:7700"', '{ env: PATH }', 'changes the address of'],
])("a file that turns %s into %s in another pipeline's connection needs consent", async (from, to, words) => {
  await apply(text);
  const before = [await stored('_db'), await stored('_search')];
  const other = renamed(text.replace(from, to));
  expect(await refusal(other)).toMatchObject({
    code: 'connection_conflict',
    message: expect.stringMatching(`${words} .* used by the pipeline "${name}"`),
    remedy: expect.stringContaining('--change-connections'),
  });
  expect([await stored('_db'), await stored('_search')]).toEqual(before);
  expect(await findPipeline(db, `${name}_2`)).toBeUndefined();
  expect((await force(other)).connections.flatMap(({ sharedWith }) => sharedWith)).toEqual([name]);
});

test.each([
  ['first-secret', 'rotated'],
  ['second-secret', 'rotated'],
  ['second-secret', '{ env: ROTATED_KEY }'],
  ['127.0.0.1/library', '127.0.0.1:5432/library?sslmode=require'],
  [
    'url: "postgres://reader:first-secret@127.0.0.1/library"',
    'host: 127.0.0.1, user: reader, password: next, database: library',
  ],
])('a file that turns %s into %s in a shared connection needs none', async (from, to) => {
  vi.stubEnv('ROTATED_KEY', 'rotated');
  onTestFinished(() => void vi.unstubAllEnvs());
  await apply(text);
  const { connections } = await apply(renamed(text.replace(from, to)));
  expect(connections.filter(({ action }) => action === 'update')).toMatchObject([{ sharedWith: [name] }]);
});

test("a file cannot weaken another pipeline's TLS, or take its key away, without consent", async () => {
  const strict = text.replace('/library', '/library?sslmode=verify-full').replace('second-secret', '{ env: PATH }');
  await apply(strict);
  expect((await refusal(renamed(strict.replace('verify-full', 'require')))).message).toContain('weakens the TLS');
  expect((await refusal(renamed(strict.replace('PATH', 'UNSET_KEY')))).message).toContain('takes the key away');
});

test('a pipeline may move a connection that is its own, but not from under its live run', async () => {
  await apply(text);
  const { pipeline } = await apply(text.replace('/library', '/other'));
  await createRun(db, { pipelineId: pipeline.id!, mode: 'live', trigger: 'manual', startedBy: 'admin' });
  expect((await refusal(text)).message).toContain(`used by the live run of "${name}"`);
  expect((await apply(text.replace('/library', '/other').replace('first-secret', 'rotated'))).rebuilds).toEqual([]);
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

test("an export has the editor's comments, and applying it changes nothing", async () => {
  const params = { id: (await apply(text)).pipeline.id! };
  const { definition } = await api.editor.call(getPipeline, { params });
  const comments = [{ path: ['indexes', 0], position: 'above' as const, text: '# Only what is on the shelves' }];
  await api.editor.call(savePipeline, { params, body: { definition, comments, baseVersion: 1 } });
  const file = await exported();
  expect(file).toContain('# Only what is on the shelves');
  expect((await apply(file)).pipeline.action).toBe('none');
});

test('the JSON Schema is public', async () => {
  expect(await api.nobody.call(getFileSchema)).toMatchObject({ required: ['version', 'pipeline'] });
});
