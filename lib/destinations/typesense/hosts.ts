import { EngineRefusal, EngineUnavailable, refusedWith } from '../failures';
import type { WireRequest } from '../request';
import { Wire } from '../wire';
import { pause } from '../with-retries';

export const ENGINE = 'Typesense';

/** How long a follower is given to apply a write that the cluster has confirmed. */
export const LAG_MS = 1000;

/** `host:port` means plain HTTP, but for port 443. Without a port it is Typesense's own, or HTTPS on Typesense Cloud. */
function urlOf(host: string): string {
  if (/^https?:\/\//i.test(host)) return host;
  return /(:443|\.typesense\.net)$/i.test(host)
    ? `https://${host}`
    : `http://${/:\d+$/.test(host) ? host : `${host}:8108`}`;
}

/** The nodes of one cluster. Requests stay with one node until it fails, so that reads never go back in time. */
export class Hosts {
  readonly wires: Wire[];
  private position = 0;

  constructor(hosts: string[], apiKey: string, timeoutMs: number) {
    this.wires = hosts.map(
      (host) =>
        new Wire({
          engine: ENGINE,
          url: urlOf(host),
          timeoutMs,
          headers: { 'x-typesense-api-key': apiKey },
          secret: apiKey,
          explain: ({ message }: { message?: string }) => ({ message }),
        }),
    );
  }

  get current(): Wire {
    return this.wires[this.position] as Wire;
  }

  text(...request: WireRequest): Promise<string> {
    return this.failOver(request, (wire) => wire.text(...request));
  }

  json<Reply>(...request: WireRequest): Promise<Reply> {
    return this.failOver(request, (wire) => wire.json<Reply>(...request));
  }

  /** Waits for the node that answers to show a change, since it may be a follower. It gives up without an error. */
  async untilShown(isShown: () => Promise<unknown>): Promise<void> {
    for (const deadline = Date.now() + 5 * LAG_MS; !(await isShown()) && Date.now() < deadline;)
      await pause(LAG_MS / 20, this.current.closed);
  }

  /** Tries each node in turn. A write that may have arrived is thrown instead, since the sender must know of it. */
  private async failOver<Reply>([method]: WireRequest, send: (wire: Wire) => Promise<Reply>): Promise<Reply> {
    for (let tried = 1; ; tried++) {
      const { position, current } = this;
      try {
        return await send(current);
      } catch (error) {
        if (refusedWith(error, 422)) throw unprocessable(error);
        if (!(error instanceof EngineUnavailable)) throw error;
        if (this.position === position) this.position = (position + 1) % this.wires.length;
        if (tried === this.wires.length || (error.outcome.uncertain && method !== 'GET')) throw error;
      }
    }
  }
}

export const WHY_422 =
  'Typesense answers so when it is short of disk or memory, skips writes, or is changing a schema. Mend that, then resume the run.';

function unprocessable({ code, message, words }: EngineRefusal): EngineRefusal {
  return new EngineRefusal(code, message, WHY_422, words);
}
