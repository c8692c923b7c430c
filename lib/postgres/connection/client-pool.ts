import { Semaphore } from 'es-toolkit';
import type { Client } from 'pg';
import { PassingError } from '@/lib/model/errors';

const IDLE_MS = 30_000;

export interface ClientPool {
  /** Waits for a free place, and gives a client on which `greet` has succeeded. */
  acquire(greet: (client: Client) => Promise<unknown>): Promise<Client>;
  release(client: Client, reusable: boolean): void;
  close(): Promise<void>;
}

/** The driver's own pool can neither fall back between TLS modes nor replace a client that died while idle. */
export function createClientPool(connect: () => Promise<Client>, size: number): ClientPool {
  const places = new Semaphore(size);
  const idle = new Map<Client, NodeJS.Timeout>();
  const busy = new Set<Client>();
  let closed = false;

  function wake(client: Client): Client {
    clearTimeout(idle.get(client));
    idle.delete(client);
    return client;
  }

  async function greeted(greet: (client: Client) => Promise<unknown>): Promise<Client> {
    const rested = [...idle.keys()].at(-1);
    if (closed) throw new PassingError('source_closed', 'The connection to the source has been closed.');
    const client = rested ? wake(rested) : await connect();
    busy.add(client);
    try {
      await greet(client);
      return client;
    } catch (error) {
      busy.delete(client);
      client.connection.stream.destroy();
      if (!rested) throw error;
      // Whatever ended this one has most likely ended the others.
      for (const other of [...idle.keys()]) wake(other).connection.stream.destroy();
      return greeted(greet);
    }
  }

  return {
    async acquire(greet) {
      await places.acquire();
      return greeted(greet).catch((error: unknown) => {
        places.release();
        throw error;
      });
    },
    release(client, reusable) {
      busy.delete(client);
      if (reusable && !closed) idle.set(client, setTimeout(() => void end(wake(client)), IDLE_MS).unref());
      else client.connection.stream.destroy();
      places.release();
    },
    async close() {
      closed = true;
      await Promise.all([...[...idle.keys()].map(wake), ...busy].map(end));
    },
  };
}

/** A frozen peer never answers the goodbye. */
async function end(client: Client): Promise<void> {
  const timer = setTimeout(() => client.connection.stream.destroy(), 1000);
  await client.end();
  clearTimeout(timer);
}
