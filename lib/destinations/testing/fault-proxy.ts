import { once } from 'node:events';
import http from 'node:http';
import type https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { omit } from 'es-toolkit';
import { serve, type Reply, type Request, type Served } from './serve';

/** Answers in the server's place. `forward` sends the request on, or a changed one. */
export type Fault = (
  request: Request,
  forward: (request?: Request) => Promise<Reply>,
) => Promise<Reply | 'drop'> | Reply | 'drop';

export interface Injected {
  /** How many requests have met the fault. */
  hits: number;
  remove(): void;
}

export interface FaultProxy extends Served {
  /** `METHOD /path?query` of every request so far. */
  seen: string[];
  /** For requests whose `METHOD /path?query` matches. The earliest fault that has times left applies. */
  inject(pattern: RegExp, fault: Fault, times?: number): Injected;
  /** Removes every fault, and forgets what was seen. */
  reset(): void;
}

/** Requests that write documents, to any engine. */
export const WRITES = /^POST .*\/(_bulk|documents|documents\/import)\?/;

export async function startFaultProxy(targetUrl: string, tls?: https.ServerOptions): Promise<FaultProxy> {
  const faults = new Set<Injected & { pattern: RegExp; fault: Fault; times: number }>();
  const seen: string[] = [];
  const served = await serve(async (request) => {
    const line = `${request.method} ${request.path}`;
    seen.push(line);
    const forward = (changed = request) => send(targetUrl, changed);
    const injected = [...faults].find(({ pattern, hits, times }) => hits < times && pattern.test(line));
    if (!injected) return forward();
    injected.hits++;
    return injected.fault(request, forward);
  }, tls);
  return {
    ...served,
    seen,
    inject(pattern, fault, times = Infinity) {
      const injected = { pattern, fault, times, hits: 0, remove: () => void faults.delete(injected) };
      faults.add(injected);
      return injected;
    },
    reset() {
      faults.clear();
      seen.length = 0;
    },
  };
}

async function send(targetUrl: string, { method, path, headers, body }: Request): Promise<Reply> {
  const sent = { ...omit(headers, ['host', 'connection', 'transfer-encoding']), 'content-length': body.length };
  const request = http.request(targetUrl, { method, path, headers: sent, agent: false }).end(body);
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  const kept = omit(response.headers, ['content-length', 'connection', 'transfer-encoding']);
  return { status: response.statusCode ?? 502, headers: kept, body: await buffer(response) };
}
