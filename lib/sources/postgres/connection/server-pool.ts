import { clamp, partition } from 'es-toolkit';
import type { Client } from 'pg';
import { positiveSetting } from '@/lib/model/connections/resolve';
import { PassingError, toReport } from '@/lib/model/errors';

const IDLE_MS = 30_000;
const DEFAULT_BUDGET = 12;
/** Kept from loads, whose queries are long, so that capture never waits behind them. */
const URGENT_SHARE = 0.25;
/** Queries come in runs, so a connection is not closed for another login's sake the moment that it is free. */
const REST_MS = 50;
/** Unless that login has waited this long. */
const PATIENCE_MS = 500;
/** A login costs far more than a query. With more databases than connections, each query would otherwise pay for one. */
const MIN_LIFE_MS = 1500;
/** How long a count of the server's free connections is believed. */
const COUNT_LIFE_MS = 5000;

/** Who asks for connections. Borrowers with the same `login` share idle ones. */
export interface Borrower {
  login: string;
  urgent: boolean;
  /** `spare` is how many more connections the server could give us after this one. Below zero, this one is too many. */
  connect(): Promise<{ client: Client; spare: number }>;
}

interface Idle {
  client: Client;
  login: string;
  since: number;
  timer: NodeJS.Timeout;
}

/** An idle client to use, or else leave to connect, perhaps in the place of another login's idle client. */
type Turn = { reuse?: Client; replace?: Client };

interface Waiter {
  borrower: Borrower;
  since: number;
  grant(turn: Turn): void;
}

const pools = new Map<string, ServerPool>();

export function poolOf(server: string): ServerPool {
  const budget = positiveSetting(process.env, 'INDEXLOOM_SOURCE_CONNECTIONS', DEFAULT_BUDGET);
  return pools.get(server) ?? pools.set(server, new ServerPool(budget)).get(server)!;
}

/**
 * All the connections, busy or idle, that this process has to one server, whatever their database and role.
 * There are never more than the budget, nor more than the server said that it could spare.
 */
export class ServerPool {
  /** Lent out, or being opened. */
  private busy = 0;
  private busyWithLoads = 0;
  private connecting = 0;
  private timer?: NodeJS.Timeout;
  /** The longest unused first. */
  private idle: Idle[] = [];
  private waiting: Waiter[] = [];
  private readonly borrowers = new Set<Borrower>();
  private readonly openedAt = new WeakMap<Client, number>();
  private room = { connections: 0, until: 0 };

  constructor(private readonly budget: number) {}

  join(borrower: Borrower): void {
    this.borrowers.add(borrower);
  }

  /** Ends the idle connections that nobody is left to use. */
  async leave(borrower: Borrower): Promise<void> {
    this.borrowers.delete(borrower);
    if ([...this.borrowers].some(({ login }) => login === borrower.login)) return;
    await Promise.all(this.takeIdle(({ login }) => login === borrower.login).map(endClient));
  }

  /** `fresh` is false for a client that was idle, and so may have died unnoticed. */
  async acquire(borrower: Borrower): Promise<{ client: Client; fresh: boolean }> {
    for (;;) {
      const { reuse, replace } = await new Promise<Turn>((grant) => {
        this.waiting.push({ borrower, since: Date.now(), grant });
        this.dispatch();
      });
      if (reuse) return { client: reuse, fresh: false };
      const client = await this.open(borrower, replace);
      if (client) return { client, fresh: true };
    }
  }

  release(borrower: Borrower, client: Client, reusable: boolean): void {
    this.lend(borrower, -1);
    if (reusable && this.borrowers.has(borrower)) {
      const expire = (): void => this.takeIdle((idle) => idle.client === client).forEach(endClient);
      this.idle.push({ client, login: borrower.login, since: Date.now(), timer: setTimeout(expire, IDLE_MS).unref() });
    } else client.connection.stream.destroy();
    this.dispatch();
  }

  /** For when one of them proved dead: whatever ended it has most likely ended the others. */
  discardIdle({ login }: Borrower): void {
    for (const client of this.takeIdle((idle) => idle.login === login)) client.connection.stream.destroy();
  }

  /** Gives nothing when the server is crowded, and the borrower should wait for one of the connections that we have. */
  private async open(borrower: Borrower, replace?: Client): Promise<Client | undefined> {
    let kept: Client | undefined;
    try {
      if (replace) await endClient(replace);
      const { client, spare } = await borrower.connect();
      this.openedAt.set(client, Date.now());
      const others = this.established();
      this.allow(others + 1 + spare);
      if (spare >= 0) return (kept = client);
      await endClient(client);
      if (others > 0) return undefined;
      throw new PassingError(
        'source_crowded',
        'Postgres has few connections left, and Indexloom leaves them to others.',
        {
          remedy: 'Raise max_connections, or find what holds them in pg_stat_activity.',
        },
      );
    } catch (error) {
      // A server that does not answer loses nothing to us, and those in line should not time out one by one.
      if (toReport(error).code === 'source_unreachable') this.allow(this.budget);
      throw error;
    } finally {
      this.connecting -= 1;
      if (!kept) this.lend(borrower, -1);
      this.dispatch();
    }
  }

  private dispatch(): void {
    const forLoads = Math.ceil(this.budget * (1 - URGENT_SHARE));
    for (const waiter of this.waiting) {
      const turn = (waiter.borrower.urgent || this.busyWithLoads < forLoads) && this.turnFor(waiter);
      if (!turn) continue;
      this.lend(waiter.borrower, 1);
      if (!turn.reuse) this.connecting += 1;
      this.waiting = this.waiting.filter((other) => other !== waiter);
      waiter.grant(turn);
    }
    clearTimeout(this.timer);
    if (this.waiting.length > 0 && this.idle.length > 0) this.timer = setTimeout(() => this.dispatch(), REST_MS);
  }

  private lend({ urgent }: Borrower, connections: 1 | -1): void {
    this.busy += connections;
    if (!urgent) this.busyWithLoads += connections;
  }

  private turnFor({ borrower: { login }, since }: Waiter): Turn | undefined {
    const own = this.idle.findLast((idle) => idle.login === login);
    if (own) return { reuse: this.takeIdle((idle) => idle === own)[0] };
    // Without a recent count, one connection at a time is opened, and finds out.
    const room = Date.now() < this.room.until ? this.room.connections : this.established() + 1;
    if (this.busy + this.idle.length < clamp(room, 1, this.budget)) return {};
    const oldest = this.idle.find(({ client }) => Date.now() - (this.openedAt.get(client) ?? 0) >= MIN_LIFE_MS);
    if (!oldest || (Date.now() - oldest.since < REST_MS && Date.now() - since < PATIENCE_MS)) return undefined;
    return { replace: this.takeIdle((idle) => idle === oldest)[0] };
  }

  private established(): number {
    return this.busy - this.connecting + this.idle.length;
  }

  private allow(connections: number): void {
    this.room = { connections, until: Date.now() + COUNT_LIFE_MS };
  }

  private takeIdle(which: (idle: Idle) => boolean): Client[] {
    const [taken, left] = partition(this.idle, which);
    this.idle = left;
    for (const { timer } of taken) clearTimeout(timer);
    return taken.map(({ client }) => client);
  }
}

/** A frozen peer never answers the goodbye. */
export async function endClient(client: Client): Promise<void> {
  const timer = setTimeout(() => client.connection.stream.destroy(), 1000);
  await client.end();
  clearTimeout(timer);
}
