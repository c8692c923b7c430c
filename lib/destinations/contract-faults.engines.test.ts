import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { freePort } from '@/lib/local/testing';
import { PassingError } from '@/lib/model/errors';
import { CONTRACT_ENGINES } from './testing/engines';
import { WRITES } from './testing/fault-proxy';
import { dropReply, holdReply, limitSize, refuse } from './testing/faults';
import { serve } from './testing/serve';
import { useWriters } from './testing/writer-fixture';

describe.each(CONTRACT_ENGINES)('%s', (type) => {
  const { servers, index, open } = useWriters(type);
  const statuses = ({ steps }: { steps: { status: string }[] }) => steps.map(({ status }) => status);

  test('a connection test proves that it can write, and leaves nothing behind', async () => {
    const result = await open().test();
    expect(result).toMatchObject({ ok: true, version: expect.stringMatching(/^\d+\.\d+/) });
    expect(result.steps.map(({ name }) => name)).toEqual(['reachable', 'authenticated', 'writable']);
    const [scratch] = /indexloom_test_[0-9a-f]+/.exec(servers.proxy.seen.join())!;
    await expect.poll(() => servers.engine.indexes(scratch)).toEqual([]);
  });

  test('a connection test says which step failed', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const dead = await open({}, servers.engine.connection(url)).test();
    expect(statuses(dead)).toEqual(['failed', 'skipped', 'skipped']);
    expect(dead.steps[0]?.message).toContain(`at ${url}: the connection was refused`);

    servers.proxy.inject(/^(POST|PUT|DELETE) /, refuse(403));
    expect(statuses(await open().test())).toEqual(['ok', 'ok', 'failed']);
    servers.proxy.inject(/^GET (?!\/health)/, refuse(401));
    expect(statuses(await open().test())).toEqual(['ok', 'failed', 'skipped']);
  });

  test('some other server is not taken for the engine', async () => {
    const other = await serve(() => ({ status: 200, body: '<html>Welcome</html>' }));
    const { steps } = await open({}, servers.engine.connection(other.url)).test();
    await other.stop();
    expect(steps[0]).toMatchObject({ status: 'failed', message: expect.stringContaining('does not answer like') });
  });

  test('a redirect is not followed', async () => {
    servers.proxy.inject(/^GET /, refuse(307, { location: `${servers.proxy.url}/elsewhere` }));
    await expect(open().inspect('things')).rejects.toMatchObject({ code: 'engine_redirect' });
    expect(servers.proxy.seen).toHaveLength(1);
  });

  test('a lost reply and a timeout are survived, and reported as uncertain', async () => {
    const { create, upsert, send, ids, retries } = index();
    await create();
    servers.proxy.inject(WRITES, dropReply, 1);
    expect(await send([upsert(1)])).toMatchObject({ rejected: [], uncertain: true });
    expect(retries).toMatchObject([
      { retry: 1, error: { message: expect.stringContaining('the connection was dropped') } },
    ]);
    expect(await ids()).toEqual(['1']);

    servers.proxy.inject(/^GET /, holdReply(new Promise(() => undefined)));
    const timedOut = await open({ requestTimeoutMs: 50 })
      .inspect('things')
      .catch((error) => error);
    expect(timedOut).toBeInstanceOf(PassingError);
    expect(timedOut).toMatchObject({ message: expect.stringContaining('timed out after 0.05 s') });
  });

  test('a 429 is waited out for as long as Retry-After says, and a 403 is not retried', async () => {
    const { create, upsert, send, ids, retries } = index();
    await create();
    servers.proxy.inject(WRITES, refuse(429, { 'retry-after': '1' }), 1);
    expect(await send([upsert(1)])).toMatchObject({ rejected: [], uncertain: false });
    expect(retries.map(({ delayMs }) => delayMs)).toEqual([1000]);
    const denied = servers.proxy.inject(WRITES, refuse(403));
    await expect(send([upsert(2)])).rejects.toMatchObject({ code: 'engine_denied' });
    expect(denied.hits).toBe(1);
    expect(await ids()).toEqual(['1']);
  });

  test('under a limit on requests, batches are split and only the document over it is rejected', async () => {
    const { create, upsert, send, ids } = index({ fields: [{ name: 'data', type: 'json' }] }, { gzip: false });
    await create();
    servers.proxy.inject(WRITES, limitSize(10_000));
    const { rejected } = await send(range(9).map((id) => upsert(id, { data: 'x '.repeat(id === 5 ? 10_000 : 1000) })));
    expect(rejected).toMatchObject([{ id: '5', code: 'document_too_large' }]);
    expect(await ids()).toEqual(['0', '1', '2', '3', '4', '6', '7', '8']);
  });
});
