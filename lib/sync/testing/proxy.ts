import type { StoringEngine } from '@/lib/destinations/testing/engines';
import { startFaultProxy, WRITES, type Fault } from '@/lib/destinations/testing/fault-proxy';
import { waitFor } from '@/lib/local/testing';
import type { Rig } from './rig';

/** A fault proxy in front of an engine, stopped with the rig. */
export async function engineProxy(rig: Rig, type: StoringEngine = 'opensearch') {
  const proxy = await startFaultProxy((await rig.engine(type)).url);
  rig.later(proxy.stop);

  /** Holds the next matching requests, or their replies, until `release`, which resolves once the engine has had them. */
  function hold(how: (until: Promise<unknown>) => Fault, pattern = WRITES, times = 1) {
    let open!: (value?: unknown) => void;
    const fault = how(new Promise((resolve) => (open = resolve)));
    const passages: unknown[] = [];
    const injected = proxy.inject(
      pattern,
      (request, forward) => (passages[passages.length] = fault(request, forward)),
      times,
    );
    return {
      reached: (hits = 1) =>
        waitFor(() => injected.hits >= hits, { timeoutMs: 120_000, what: `a request like ${pattern}` }),
      async release() {
        injected.remove();
        open();
        await Promise.allSettled(passages);
      },
    };
  }

  return Object.assign(proxy, { hold });
}
