import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { API_ROOT } from '@/lib/model/api/endpoint';
import { operations } from '@/lib/model/api/openapi';
import { startTestApi } from '@/lib/services/http/testing/test-api';

/** The real routes on a port, for `--server`, without the time that Next takes to start. Every caller is an admin. */
export async function serveApi(): Promise<{ url: string; close(): Promise<void> }> {
  const api = await startTestApi();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
    const match = (path: string) => pathname.match(`^${API_ROOT}${path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
    const endpoint = operations().find(({ method, path }) => method === request.method && match(path))!;
    const reply = await api.admin.send(endpoint, {
      params: { ...match(endpoint.path)!.groups },
      query: Object.fromEntries(searchParams),
      body: (await text(request)) || undefined,
    });
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      await api.close();
    },
  };
}
