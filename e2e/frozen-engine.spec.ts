import { startFaultProxy, WRITES } from '@/lib/destinations/testing/fault-proxy';
import { holdRequest } from '@/lib/destinations/testing/faults';
import { savePipeline } from '@/lib/model/api/pipelines';
import { startRun } from '@/lib/model/api/runs';
import { ITEMS, itemsSql } from '@/lib/sync/testing/items';
import { card, health, runStatus, test } from './support/operating';
import { expect } from './support/test';

test('an engine that hangs under live sync shows as degraded, naming the engine', async ({
  page,
  api,
  addPipeline,
  servers,
}) => {
  const proxy = await startFaultProxy(servers.opensearch.url);
  const wanted = { sql: itemsSql(3), engine: 'opensearch', engineUrl: proxy.url } as const;
  const { id, name, definition, source, engine } = await addPipeline({ ...wanted, indexes: [ITEMS] });
  const destinations = [{ ...definition.destinations[0]!, requestTimeoutMs: 8000 }];
  await api(savePipeline, { params: { id }, body: { baseVersion: 1, definition: { ...definition, destinations } } });
  const run = await api(startRun, { params: { id }, body: { mode: 'live' } });
  await page.goto(`/runs/${run.id}`);
  await expect(page.locator('[aria-current=step]')).toContainText('Following changes', { timeout: 90_000 });

  let thaw!: () => void;
  const held = proxy.inject(WRITES, holdRequest(new Promise<void>((resolve) => (thaw = resolve))));
  await source.query(`update items set name = 'changed' where id = 1`);
  const named = `OpenSearch at ${proxy.url}`;
  await expect(runStatus(page)).toHaveText('Degraded');
  // The first timeout is enough: the retries need not run out.
  expect(held.hits).toBeLessThan(3);
  await expect(card(page, 'Log')).toContainText(named);
  await page.getByRole('link', { name, exact: true }).click();
  await expect(health(page)).toHaveText('Failing');
  await expect(card(page, 'Health checks')).toContainText(named);
  await expect(card(page, 'Health checks')).not.toContainText('Changes are being delivered');

  thaw();
  await expect(health(page)).toHaveText('Healthy');
  await expect.poll(() => engine.documents(`${name}_items`)).toContainEqual({ id: 1, name: 'changed' });
  await proxy.stop();
});
