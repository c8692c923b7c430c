import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Request {
  method: string;
  /** With its query. */
  path: string;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

export interface Reply {
  status: number;
  headers?: http.OutgoingHttpHeaders;
  body: string | Buffer;
}

export interface Served {
  url: string;
  stop(): Promise<void>;
}

/** An HTTP server on a free local port. Answering `drop`, or throwing, closes the connection without a reply. */
export async function serve(
  answer: (request: Request) => Promise<Reply | 'drop'> | Reply,
  tls?: https.ServerOptions,
): Promise<Served> {
  const listener: http.RequestListener = async (incoming, response) => {
    try {
      const { method = 'GET', url: path = '/', headers } = incoming;
      const reply = await answer({ method, path, headers, body: await buffer(incoming) });
      if (reply === 'drop') response.destroy();
      else response.writeHead(reply.status, reply.headers).end(reply.body);
    } catch {
      response.destroy();
    }
  };
  const server = tls ? https.createServer(tls, listener) : http.createServer({ maxHeaderSize: 400_000 }, listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
