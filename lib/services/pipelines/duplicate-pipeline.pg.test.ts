import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPipeline, duplicatePipeline } from '@/lib/model/api/pipelines';
import { addPipelineWithHistory } from '@/lib/store/testing/history';
import { startTestApi, type TestApi } from '../http/testing/test-api';

let api: TestApi;
beforeAll(async () => void (api = await startTestApi()));
afterAll(() => api.close());

test('each copy gets a prefix that no other pipeline writes to', async () => {
  const { params, definition } = await addPipelineWithHistory(api.store);
  const prefixOf = async (name: string) =>
    (await api.editor.call(duplicatePipeline, { params, body: { name } })).definition.destinations[0]!.indexPrefix;
  expect([await prefixOf('Каталог'), await prefixOf('Товары')]).toEqual(['copy', 'copy_2']);
  expect((await Promise.all(['Crème', 'creme!', 'CREME'].map(prefixOf))).sort()).toEqual([
    'creme',
    'creme_2',
    'creme_3',
  ]);

  const indexes = [{ ...definition.indexes[0]!, index: 'Shelf_books' }];
  await api.editor.call(createPipeline, { body: { definition: { ...definition, name: 'named', indexes } } });
  expect(await prefixOf('shelf')).toBe('shelf_2');
});

test('a double click makes one copy, or one new pipeline', async () => {
  const { params, definition } = await addPipelineWithHistory(api.store);
  const destinations = [{ ...definition.destinations[0]!, indexPrefix: 'once' }];
  const copy = () => api.editor.send(duplicatePipeline, { params, body: { name: 'one copy' } });
  const create = () =>
    api.editor.send(createPipeline, { body: { definition: { ...definition, destinations, name: 'one' } } });
  for (const click of [copy, create]) {
    expect((await Promise.all([click(), click()])).map(({ ok }) => ok).sort()).toEqual([false, true]);
  }
});
