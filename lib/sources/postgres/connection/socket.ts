import { connect, type Socket } from 'node:net';
import type { Client } from 'pg';
import { PassingError } from '@/lib/model/errors';

const CANCEL_REQUEST = 80_877_102;

/** Fails the client's query once the server has sent nothing for this long. Zero waits for ever. */
export function limitSilence(client: Client, silenceMs: number): void {
  const socket = client.connection.stream as Socket;
  socket.removeAllListeners('timeout').setTimeout(silenceMs);
  socket.once('timeout', () => {
    const message = `Postgres has sent nothing for ${Math.round(silenceMs / 1000)} seconds.`;
    socket.destroy(new PassingError('source_unavailable', message, { remedy: 'Check the network and the server.' }));
  });
}

/** Asks the server to stop the client's query, which would otherwise run on until it next writes to its socket. */
export function cancelQuery(client: Client): void {
  const { host, port, processID, secretKey } = client as Client & { processID: number; secretKey: number };
  const request = Buffer.alloc(16);
  [request.length, CANCEL_REQUEST, processID, secretKey].forEach((word, at) => request.writeInt32BE(word, at * 4));
  const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket.on('error', () => undefined).setTimeout(2000, () => socket.destroy());
  socket.resume().write(request);
}
