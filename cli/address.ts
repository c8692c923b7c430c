import { isIPv6 } from 'node:net';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { listenError, LOOPBACK } from '@/lib/local/ports';
import { IndexloomError } from '@/lib/model/errors';

export interface WebOptions {
  host: string;
  port: number;
  /** Hot reload, for `npm run dev`. */
  dev?: boolean;
}

export function addWebOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--host <address>', 'the address to listen on; 0.0.0.0 for all')
        .env('INDEXLOOM_HOST')
        .default(LOOPBACK)
        .argParser((text) => text.trim().replace(/^\[(.*)\]$/, '$1') || LOOPBACK),
    )
    .addOption(
      new Option('--port <number>', 'the port to listen on').env('INDEXLOOM_PORT').default(3000).argParser(parsePort),
    )
    .addOption(new Option('--dev').hideHelp());
}

function parsePort(text: string): number {
  const port = Number(text);
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new InvalidArgumentError('A port is a whole number from 1 to 65535.');
}

export async function assertCanListen({ host, port }: WebOptions): Promise<void> {
  const code = await listenError(port, host);
  if (code === 'EADDRINUSE') {
    throw new IndexloomError('port_busy', `Port ${port} is already in use.`, {
      remedy: `Stop what is using it, or choose another: add --port ${port + 1} (npm start -- --port ${port + 1}).`,
    });
  }
  if (code === 'EACCES') {
    throw new IndexloomError('port_refused', `This user may not listen on port ${port}.`, {
      remedy: 'Choose a port above 1023 with --port.',
    });
  }
  if (code) {
    throw new IndexloomError('unknown_host', `${host} is not an address of this machine (${code}).`, {
      remedy: 'Give --host one of its addresses, or 0.0.0.0 for all of them.',
    });
  }
}

/** Where a browser finds the app. */
export function browserUrl({ host, port }: WebOptions): string {
  const publicUrl = process.env.INDEXLOOM_PUBLIC_URL?.trim().replace(/\/+$/, '');
  const name = ['0.0.0.0', '::'].includes(host) ? LOOPBACK : host;
  return publicUrl || `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}
