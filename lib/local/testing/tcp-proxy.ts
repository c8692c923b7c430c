import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { freePort, LOOPBACK } from '../ports';

export interface TcpProxy {
  /** The target's URL, by way of the proxy. */
  url: string;
  /** `cut` drops every connection, new ones too. `stalled` holds all bytes, and passes them on once `open` again. */
  set(state: 'open' | 'cut' | 'stalled'): void;
  stop(): Promise<void>;
}

/** Stands between a client and a server, to break the network between them. */
export async function startTcpProxy(targetUrl: string): Promise<TcpProxy> {
  const target = new URL(targetUrl);
  const sockets = new Set<Socket>();
  let state: Parameters<TcpProxy['set']>[0] = 'open';
  let held: (() => void)[] = [];
  const pass = (action: () => void) => (state === 'stalled' ? held.push(action) : action());

  function forward(from: Socket, to: Socket): void {
    sockets.add(from);
    from.on('data', (chunk) => pass(() => to.write(chunk)));
    from.on('error', () => undefined);
    from.on('close', () => {
      sockets.delete(from);
      pass(() => to.end());
    });
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (state === 'cut') return void client.destroy();
    const upstream = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    forward(client, upstream);
    forward(upstream, client);
  });
  const port = await freePort();
  await once(server.listen(port, LOOPBACK), 'listening');

  function set(next: typeof state): void {
    state = next;
    if (next === 'stalled') return;
    if (next === 'cut') sockets.forEach((socket) => socket.destroy());
    else held.forEach((action) => action());
    held = [];
  }

  return {
    url: targetUrl.replace(target.host, `${LOOPBACK}:${port}`),
    set,
    async stop() {
      set('cut');
      await once(server.close(), 'close');
    },
  };
}
