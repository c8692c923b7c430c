import type { Source } from '@/lib/postgres/source';
import type { Generation } from '@/lib/store/generations';
import type { Stream } from '@/lib/store/streams';
import { Doorbell } from '../doorbell';
import type { Turns } from '../run-lanes';
import type { Followed } from './changes';
import type { Troubles } from './troubles';

/** What the loops of one live run share. */
export interface Live {
  /** Its slot's name changes when the slot turns out to be another install's. */
  stream: Stream;
  /** Capture's own connections, so that loads cannot starve it. */
  source: Source;
  following: Following;
  troubles: Troubles;
  inTurn: Turns;
  /** Runs changes to the publication one at a time. */
  alone<Result>(work: () => Promise<Result>): Promise<Result>;
  capture: {
    streaming: boolean;
    /** Since when a change may have gone uncaptured, in epoch milliseconds. */
    behindSince?: number;
  };
}

interface Follower {
  destination: string;
  watches: Followed[];
  fingerprint: string | null;
  doorbell: Doorbell;
}

/** The generations that changes are captured for. */
export class Following {
  readonly generations = new Map<number, Follower>();
  private byTable = new Map<number, Followed[]>();

  of = (oid: number): Followed[] => this.byTable.get(oid) ?? [];

  add({ id, fingerprint, destination }: Generation, watches: Omit<Followed, 'generationId'>[]): void {
    const followed = watches.map((watch) => ({ ...watch, generationId: id }));
    this.generations.set(id, { watches: followed, fingerprint, destination, doorbell: new Doorbell() });
    this.index();
  }

  remove(id: number): void {
    this.generations.delete(id);
    this.index();
  }

  private index(): void {
    this.byTable = new Map();
    for (const watch of [...this.generations.values()].flatMap(({ watches }) => watches)) {
      for (const { oid } of watch.members) this.byTable.set(oid, [...this.of(oid), watch]);
    }
  }
}
