import type { Writable } from 'node:stream';
import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { parseExact, printExact } from '@/lib/model/documents/exact-json';
import { IndexloomError } from '@/lib/model/errors';
import { bodyText } from './request';
import type { Operation, Writer } from './writer';

/** Lines are numbered per stream, so that `seq` keeps rising when several writers share one. */
const lastSeq = new WeakMap<Writable, number>();

export function openStdout({ pretty }: ResolvedConnection<'stdout'>, output: Writable): Writer {
  const nothing = async (): Promise<undefined> => undefined;
  const keepsNothing = (): never => {
    throw new IndexloomError('nothing_stored', 'Standard output keeps no documents, so there are none to read back.');
  };
  // A failed write is reported to its callback. Without a listener, a closed pipe would also end the process.
  if (!lastSeq.has(output)) lastSeq.set(output.on('error', nothing), 0);

  function line(index: string, { id, body }: Operation, ts: string): string {
    const seq = (lastSeq.get(output) ?? 0) + 1;
    lastSeq.set(output, seq);
    const head = JSON.stringify({ op: body ? 'upsert' : 'delete', index, id: id || null, seq, ts });
    const text = body ? `${head.slice(0, -1)},"document":${bodyText(body)}}` : head;
    return `${pretty ? printExact(parseExact(text), '  ') : text}\n`;
  }

  return {
    type: 'stdout',
    address: 'stdout',
    test: async () => ({ ok: true, steps: [{ name: 'writable', status: 'ok' }] }),
    inspect: nothing,
    create: nothing,
    extend: nothing,
    stagingName: (name) => name,
    createStaging: async () => [],
    async write({ plan }, operations, signal) {
      const ts = new Date().toISOString();
      const text = operations.map((operation) => line(plan.name, operation, ts)).join('');
      await flush(output, text, signal);
      return { rejected: [], retry: [] };
    },
    refresh: async () => 0,
    tune: nothing,
    planSwap: async (name, incoming) => ({ name, incoming }),
    activate: nothing,
    discard: nothing,
    dropLeftovers: nothing,
    clear: nothing,
    drop: nothing,
    scan: keepsNothing,
    list: async () => [],
    read: keepsNothing,
    get: async () => keepsNothing(),
    search: async () => keepsNothing(),
    snippet: keepsNothing,
    close: nothing,
  };
}

/** Waits until the stream has taken the text, so that a slow reader slows the run instead of filling memory. */
function flush(output: Writable, text: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    signal.addEventListener('abort', stop, { once: true });
    output.write(text, (error) => {
      signal.removeEventListener('abort', stop);
      if (!error) return resolve();
      const remedy = 'Check that the program which reads it is still running.';
      reject(new IndexloomError('output_closed', `Cannot write to standard output: ${error.message}.`, { remedy }));
    });
  });
}
