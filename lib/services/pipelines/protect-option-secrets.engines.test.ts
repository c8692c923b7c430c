import { eq } from 'drizzle-orm';
import { expect, test } from 'vitest';
import type { IndexEntry, Pipeline } from '@/lib/model/definition/pipeline';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { saveConnection } from '@/lib/store/connections/connections';
import { migrate } from '@/lib/store/migrate';
import { sealedIds, unsealOption } from '@/lib/store/pipelines/option-secrets';
import { loadVersion } from '@/lib/store/pipelines/pipelines';
import { logEvent } from '@/lib/store/runs/log';
import { pipelines } from '@/lib/store/schema/pipelines';
import { readTables } from '@/lib/store/testing/read-tables';
import { useRig } from '@/lib/sync/testing/rig';
import { commandContext, type Context } from '../context';
import { applyFile } from '../files/apply-file';
import { deriveMapping } from '../files/plan-entry';
import { exportFile } from '../files/export-file';
import { pruneHistory } from '../history/prune-history';
import { savePipeline } from './manage-pipelines';

const rig = useRig({ env: { EMBED_KEY: 'sk-from-variable' } });
const admin = (): Context => commandContext(rig.store);
const editor = (): Context => ({ ...admin(), actor: { ...admin().actor, role: 'editor' } });
const stored = async () => [...(await readTables(rig.store.pool)).values()].join();

/** OpenSearch keeps whatever stands under `_meta`, so it shows what it was sent. */
async function sceneWith(meta: JsonObject, destination = {}) {
  const options = { opensearch: { mappings: { _meta: meta } } };
  const scene = await rig.scene({
    sql: 'create table items (id int primary key); insert into items values (1)',
    indexes: [{ name: 'items', table: 'items', allColumns: true, options }],
    destination,
  });
  const sent = async () => JSON.stringify(await scene.engine.call('GET', `/${scene.index()}/_mapping`));
  return { ...scene, sent };
}

test('secrets that are written or referenced reach the engine, and nothing that is stored or shown', async () => {
  const scene = await sceneWith({});
  const meta = { api_key: 'sk-written', token: { env: 'EMBED_KEY' }, hook: 'https://ann:sk-in-url@example.com' };
  const entry = { ...scene.definition.indexes[0]!, options: { opensearch: { mappings: { _meta: meta } } } };
  const pipeline = { ...scene.definition, indexes: [entry] };
  const text = JSON.stringify({ version: 1, pipeline });
  const applied = await applyFile(admin(), { text });
  expect((await scene.run()).status).toBe('succeeded');
  expect((await scene.sent()).match(/sk-[a-z-]+/g)?.sort()).toEqual(['sk-from-variable', 'sk-in-url', 'sk-written']);

  const exported = await exportFile(admin(), scene.pipelineId);
  const [destination] = pipeline.destinations;
  const connections = new Map([[destination!.connection, { type: 'opensearch', url: scene.engine.url } as const]]);
  const offline = { ...entry, allColumns: false };
  const { mapping } = await deriveMapping({ ...pipeline, indexes: [offline] }, connections, {
    entry: offline,
    destination: destination!,
  });
  expect(JSON.stringify([applied, exported, mapping, await stored()])).not.toMatch(/sk-(written|from-variable|in-url)/);
  for (const again of [text, exported.text]) {
    expect((await applyFile(admin(), { text: again })).pipeline.action).toBe('none');
  }
});

test('an unset variable fails the run before the index is dropped', async () => {
  const scene = await sceneWith({}, { schemaMode: 'recreate', dataMode: 'clear' });
  await scene.run();
  const options = { opensearch: { mappings: { _meta: { token: { env: 'NEVER_SET' } } } } };
  await scene.save({ indexes: [{ ...scene.definition.indexes[0]!, options }] });
  expect((await scene.run()).error?.message).toContain('NEVER_SET is not set');
  expect(await scene.documents()).toEqual([{ id: 1 }]);
});

test('migrating seals the secrets of stored versions and plans, erases them from logs, and they still work', async () => {
  const scene = await sceneWith({ api_key: 'sk-stored-in-clear' });
  await logEvent(rig.store.db, (await scene.run()).id, 'info', 'The mapping has "sk-stored-in-clear".');
  expect(await stored()).toContain('sk-stored-in-clear');
  await migrate(rig.store);
  expect(await stored()).not.toContain('sk-stored-in-clear');
  expect((await scene.run()).status).toBe('succeeded');
  expect(await scene.sent()).toContain('sk-stored-in-clear');
});

test('an editor keeps a reference where an admin put it, and cannot have it sent anywhere else', async () => {
  await saveConnection(rig.store, { name: 'db', connection: { type: 'postgres', host: 'db' } });
  for (const name of ['search', 'sandbox']) {
    await saveConnection(rig.store, { name, connection: { type: 'meilisearch', url: `https://${name}.example.com` } });
  }
  const entry = (embedder: JsonObject, name = 'books'): IndexEntry => ({
    ...{ name, index: 'books', table: name, fields: [{ name: 'title', type: 'text' }] },
    options: { meilisearch: { settings: { embedders: { default: embedder } } } },
  });
  const base = { name: 'guarded', source: 'db', destinations: [{ connection: 'search' }] };
  const written = { source: 'rest', url: 'https://embed.example.com', apiKey: { env: 'EMBED_KEY' } };
  await expect(savePipeline(editor(), { definition: { ...base, indexes: [entry(written)] } })).rejects.toThrow(
    'Only an admin may take settings.embedders.default.apiKey from EMBED_KEY',
  );
  const first = { ...base, indexes: [entry({ ...written, headers: { 'X-Org': 'sk-of-admin' } })] };
  const { id } = await savePipeline(admin(), { definition: first });
  const { settings } = (await loadVersion(rig.store.db, id)).definition.indexes[0]!.options!.meilisearch!;
  const saved = (settings!.embedders as Record<string, JsonObject>).default!;
  const save = (indexes: IndexEntry[], change: Partial<Pipeline> = {}) =>
    savePipeline(editor(), { id, definition: { ...base, indexes, ...change } });

  const url = 'https://elsewhere.example.com';
  for (const attempt of [
    () => save([entry({ ...saved, url })]),
    () => save([entry({ source: 'rest', url, headers: saved.headers! })]),
    () => save([entry(saved), entry({ url }, 'authors')]),
    () => save([entry(saved), { ...entry({ ...saved, url }, 'authors'), enabled: false }]),
    () => save([entry({ ...saved, documentTemplate: saved.apiKey! })]),
    () => save([entry({ ...saved, apiKey: { env: 'DATABASE_PASSWORD' } })]),
    () => save([entry(saved)], { destinations: [{ connection: 'sandbox' }] }),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ code: 'forbidden' });
  }
  await save([{ ...entry({ ...saved, documentTemplate: '{{doc.name}}' }), fields: [{ name: 'name', type: 'text' }] }]);
  await save([entry({ source: 'rest', url, apiKey: 'sk-of-editor' })]);

  for (const [apiKey, code] of [
    [{ env: 'INDEXLOOM_SECRET' }, 'invalid_reference'],
    [{ sealed: 'from-another-installation' }, 'unknown_secret'],
  ] as const) {
    const saving = savePipeline(admin(), { id, definition: { ...base, indexes: [entry({ apiKey })] } });
    await expect(saving).rejects.toMatchObject({ report: { problems: [{ code }] } });
  }
});

test('a secret goes once no version names it', async () => {
  const scene = await sceneWith({ api_key: 'sk-short-lived' });
  const [id] = sealedIds(
    (await savePipeline(admin(), { id: scene.pipelineId, definition: scene.definition })).definition,
  );
  await pruneHistory(rig.store);
  expect(await unsealOption(rig.store, id!)).toBe('sk-short-lived');
  await rig.store.db.delete(pipelines).where(eq(pipelines.id, scene.pipelineId));
  await pruneHistory(rig.store);
  expect(await unsealOption(rig.store, id!)).toBeUndefined();
});
