import { range, sum } from 'es-toolkit';
import { expect, test, vi } from 'vitest';
import type { Destination } from '@/lib/model/definition/destination';
import { stdout } from '@/lib/model/engines/stdout';
import { IndexloomError, PassingError } from '@/lib/model/errors';
import { BatchRefused, EngineUnavailable, TOO_LARGE } from './failures';
import { createSender, type SenderOptions } from './sender';
import { backoffMs } from './with-retries';
import type { Operation, WriteResult } from './writer';

// Waits end on the next turn of the event loop; `onRetry` still reports how long each would have been.
vi.mock('node:timers/promises', () => ({ setTimeout: () => new Promise((resolve) => setImmediate(resolve)) }));

const upsert = (id: number | string, bytes = 2): Operation => ({
  key: `["${id}"]`,
  id: String(id),
  body: Buffer.alloc(bytes, '7'),
});
const busy = () => new EngineUnavailable('engine_busy', 'busy', undefined);

function setUp(
  answer: (batch: Operation[]) => WriteResult | void,
  destination: Partial<Destination> = {},
  options: Partial<SenderOptions> = {},
) {
  const engine = { batches: [] as string[][], open: 0, openAtStart: [] as number[] };
  async function write(_: unknown, batch: Operation[]) {
    engine.batches.push(batch.map(({ id }) => id));
    engine.openAtStart.push(++engine.open);
    await new Promise((resolve) => setImmediate(resolve));
    engine.open--;
    return answer(batch) ?? { rejected: [], retry: [] };
  }
  const plan = stdout.plan({ name: 'things', destination: { connection: 'out', ...destination }, entries: [] });
  const target = { plan, name: 'things', staging: false };
  const { send } = createSender({
    writer: { type: 'stdout', address: 'here', write },
    target,
    signal: new AbortController().signal,
    ...options,
  });
  return { send, engine };
}

test('batches close by count and by bytes, and a document over the limit goes alone', async () => {
  const { send, engine } = setUp(() => undefined, { batchSize: 3, maxBatchBytes: 1000 });
  await send([upsert(1), upsert(2), upsert(3), upsert(4, 600), upsert(5, 600), upsert(6, 5000), upsert(7)]);
  expect(engine.batches).toEqual([['1', '2', '3'], ['4'], ['5'], ['6'], ['7']]);
});

test('only the last operation on an id is sent, and documents without an id all are', async () => {
  const sent: Operation[] = [];
  const { send } = setUp((batch) => void sent.push(...batch));
  const operations = [upsert(1), upsert(''), { key: '["1"]', id: '1' }, upsert('')];
  await send(operations);
  expect(sent).toEqual(operations.slice(1));
});

test('callers share the limit on open requests', async () => {
  const { send, engine } = setUp(() => undefined, { batchSize: 1, concurrency: 3 });
  await Promise.all(range(4).map((caller) => send(range(5).map((id) => upsert(`${caller}_${id}`)))));
  expect(Math.max(...engine.openAtStart)).toBe(3);
  expect(engine.batches).toHaveLength(20);
});

test('after a 429 it sends less at once, and more again as writes succeed', async () => {
  let refusals = 2;
  const { send, engine } = setUp(
    () => {
      if (refusals-- > 0) throw busy();
    },
    { batchSize: 16 },
  );
  await send(range(64).map((id) => upsert(id)));
  expect(engine.batches.map((batch) => batch.length).slice(0, 4)).toEqual([16, 8, 4, 4]);
  await send(range(16).map((id) => upsert(id)));
  expect(engine.batches.at(-1)).toHaveLength(16);
});

test('the default retries outlast 30 s of 429s, and then a spell of 429s for every item', async () => {
  expect(sum(range(1, 9).map((retry) => backoffMs(retry, 0)))).toBeGreaterThan(30_000);
  let [waitedMs, itemRefusals] = [0, 8];
  const { send } = setUp(
    (batch) => {
      if (waitedMs < 30_000) throw busy();
      return { rejected: [], retry: itemRefusals-- > 0 ? batch : [] };
    },
    {},
    { onRetry: ({ delayMs }) => (waitedMs += delayMs) },
  );
  expect(await send([upsert(1)])).toMatchObject({ rejected: [], uncertain: false });
});

test('after maxRetries it fails with a passing error, having checked before each attempt', async () => {
  const beforeSend = vi.fn();
  const { send, engine } = setUp(
    (batch) => ({ rejected: [], retry: batch, retryReason: 'queue full' }),
    { maxRetries: 2 },
    { beforeSend },
  );
  const failure = await send([upsert(1)]).catch((error) => error);
  expect(failure).toBeInstanceOf(PassingError);
  expect(failure.message).toContain('queue full');
  expect(engine.batches).toHaveLength(3);
  expect(beforeSend).toHaveBeenCalledTimes(3);
});

test('a failure is thrown once the open requests have ended, and nothing more is sent', async () => {
  const { send, engine } = setUp(
    () => {
      throw new IndexloomError('engine_denied', 'no');
    },
    { batchSize: 1, concurrency: 2 },
  );
  await expect(send(range(10).map((id) => upsert(id)))).rejects.toMatchObject({ code: 'engine_denied' });
  expect(engine).toMatchObject({ open: 0, batches: [['0'], ['1']] });
});

test('a limit on the size of requests is remembered', async () => {
  const { send, engine } = setUp((batch) => {
    if (batch.length > 4) throw new BatchRefused(TOO_LARGE, 'too large');
  });
  await send(range(8).map((id) => upsert(id, 100)));
  await send(range(8).map((id) => upsert(id, 100)));
  expect(engine.batches.map((batch) => batch.length)).toEqual([8, 4, 4, 4, 4]);
});

test('a refused batch is halved until its bad document is found, unless every document is bad', async () => {
  const refusing = (isBad: (id: string) => boolean) =>
    setUp((batch) => {
      if (batch.some(({ id }) => isBad(id))) throw new BatchRefused('invalid_thing', 'bad thing');
    });
  const operations = range(1000).map((id) => upsert(id));
  const one = refusing((id) => id === '321');
  expect((await one.send(operations)).rejected).toEqual([
    { key: '["321"]', id: '321', code: 'invalid_thing', reason: 'bad thing', document: '77' },
  ]);
  expect(one.engine.batches.length).toBeLessThanOrEqual(21);
  await expect(refusing(() => true).send(operations)).rejects.toThrow(
    '100 documents in a row were refused, the last with: bad thing',
  );
});
