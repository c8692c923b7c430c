import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { webhookInputSchema, type Alert } from '@/lib/model/monitoring/alert';
import { createWebhook } from '@/lib/services/alerts/manage-webhooks';
import { commandContext } from '@/lib/services/context';
import { eventually } from '@/lib/sync/testing/eventually';
import { itemsScene, itemsSql } from '@/lib/sync/testing/items';
import { TEST_TIMINGS, useRig } from '@/lib/sync/testing/rig';
import { standInForWorkers } from './chores';

const rig = useRig({ worker: false });

test('with no worker alive, the web process alerts, measures the slot and releases it past its limit', async () => {
  const alerts: Alert[] = [];
  const receiver = createServer(async (request, response) =>
    response.end(void alerts.push(JSON.parse(await text(request)))),
  );
  await new Promise<void>((resolve) => receiver.listen(0, '127.0.0.1', resolve));
  rig.later(() => receiver.close());
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  const worker = await rig.startWorker();
  const scene = await itemsScene(rig, `${itemsSql(1)} create table noise (n int);`, {}, { maxRetainedWalMb: 1 });
  const run = await scene.live();
  await worker.stop();
  await createWebhook(
    commandContext(rig.store),
    webhookInputSchema.parse({ name: 'on call', url, kinds: ['failure'] }),
  );
  await scene.query('insert into noise select generate_series(1, 50000)');

  const stop = new AbortController();
  const standing = standInForWorkers({
    store: rig.store,
    env: {},
    stopping: stop.signal,
    timings: { ...TEST_TIMINGS, leaseMs: 0 },
  });
  rig.later(() => (stop.abort(), standing));
  await eventually(() => alerts).toMatchObject([{ event: 'firing', message: expect.stringContaining('No worker') }]);
  await eventually(async () => (await scene.log(run)).join().includes('over maxRetainedWalMb')).toEqual(true);
  expect(await scene.query('select from pg_replication_slots where database = current_database()')).toEqual([]);
});
