import { expect, test } from 'vitest';
import { uniqueName, waitFor } from '@/lib/local/testing';
import { searchIndex, traceKey } from '@/lib/model/api/inspection';
import { itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { useApiRig } from '../http/testing/use-api-rig';

const { api, rig } = useApiRig();

function looksInto(scene: Awaited<ReturnType<typeof itemsScene>>) {
  const [params, index] = [{ id: scene.pipelineId }, { destination: `${scene.name}_search`, index: scene.index() }];
  return {
    search: (query: string) => api.editor.call(searchIndex, { params, body: { ...index, query } }),
    trace: (key: string) => api.editor.call(traceKey, { params, body: { ...index, key: [key] } }),
  };
}

test.concurrent.each(['opensearch', 'meilisearch'] as const)(
  'in %s, a document whose id no integer key gives is traced as extra',
  async (engine) => {
    const scene = await itemsScene(rig, itemsSql(3), {}, { engine });
    await scene.run();
    for (const id of ['abc', '02']) {
      if (engine === 'opensearch') await scene.engine.call('PUT', `/${scene.index()}/_doc/${id}?refresh`, {});
      else await scene.engine.call('POST', `/indexes/${scene.index()}/documents`, [{ id }]);
    }
    await waitFor(async () => (await scene.engine.count(scene.index())) === 5);
    expect(await Promise.all(['abc', '02', '03', 'xyz', 'not an/id'].map(looksInto(scene).trace))).toMatchObject([
      { verdict: 'extra', documentId: 'abc', source: null, indexed: expect.any(String) },
      { verdict: 'extra', documentId: '02', source: null },
      { verdict: 'equal', documentId: '3' },
      { verdict: 'absent' },
      { verdict: 'absent' },
    ]);
  },
);

test.concurrent('a total says when the engine stopped counting', async () => {
  const scene = await itemsScene(rig, itemsSql(1001), {}, { engine: 'meilisearch' });
  await scene.run();
  expect(await Promise.all(['', 'item'].map(looksInto(scene).search))).toMatchObject([
    { total: 1001, totalIsLowerBound: false },
    { total: 1000, totalIsLowerBound: true },
  ]);
});

test.concurrent('a trace reads through the policies that the pipeline applies', async () => {
  const role = uniqueName('reader');
  const sql = `${itemsSql(2)} create role ${role} login password 'reader'; grant select on items to ${role};
    alter table items enable row level security; create policy first on items using (id = 1)`;
  const source = (url: string) =>
    ({ type: 'postgres', url: Object.assign(new URL(url), { username: role, password: 'reader' }).href }) as const;
  const scene = await itemsScene(rig, sql, {}, { source, rowSecurity: 'apply' });
  await scene.run();
  const traces = await Promise.all(['1', '2'].map(looksInto(scene).trace));
  expect(traces).toMatchObject([{ verdict: 'equal' }, { verdict: 'absent' }]);
  await scene.query(`drop owned by ${role}; drop role ${role}`);
});
