import { toKey, type Key } from '@/lib/model/documents/document';
import { tableLabel } from '../quote';
import { UNCHANGED, type Commit, type LogMessage, type RelationMessage, type RowMessage, type Tuple } from './pgoutput';
import type { Watch } from './watches';

/** About 20,000 short keys. Past it the stream waits, so a huge transaction takes no more memory than a small one. */
const FULL_CHARACTERS = 600_000;
const CHARACTERS_PER_ITEM = 20;
/** How much of one transaction is remembered, so that a link which comes again in a later batch is dropped. */
const REMEMBERED_CHARACTERS = 8_000_000;

export interface Followed extends Watch {
  generationId: number;
  /** The tables of which the log is known to say too little. Passes follow those, so they leave no gap. */
  byPass: Set<number>;
}

/** What the log has said since the last batch was taken. */
export interface ChangeBatch {
  links: Map<Followed, Set<Key>>;
  /** Generations that the log can no longer keep right, and why. */
  gaps: Map<number, string>;
  /** Those of them that lose documents by a TRUNCATE. */
  truncated: Set<number>;
  xids: Set<number>;
  oldestCommit?: Date;
  /** Where the slot may move once this batch is stored. It is never inside a transaction. */
  position?: bigint;
  lastCommit?: Commit;
  characters: number;
}

const emptyBatch = (): ChangeBatch => ({
  links: new Map(),
  gaps: new Map(),
  truncated: new Set(),
  xids: new Set(),
  characters: 0,
});

/** Sorts one connection's messages by who follows their tables. It does no I/O. */
export class Changes {
  batch = emptyBatch();
  private transaction?: { xid: number; committedAt: Date };
  /** The whole transaction is visible before any of it is acted on, so each of its links is needed once. */
  private remembered = { links: new Map<Followed, Set<Key>>(), characters: 0 };
  private readonly relations = new Map<number, { message: RelationMessage; readers: WeakMap<Followed, LinkReader> }>();

  constructor(private readonly followersOf: (oid: number) => Followed[]) {}

  get full(): boolean {
    return this.batch.characters >= FULL_CHARACTERS;
  }

  take(): ChangeBatch {
    const taken = this.batch;
    this.batch = emptyBatch();
    return taken;
  }

  add(message: LogMessage): void {
    switch (message.type) {
      case 'begin':
        this.transaction = message;
        return;
      case 'commit':
        this.transaction = undefined;
        this.forget();
        this.batch.lastCommit = message;
        this.batch.position = message.position;
        return;
      case 'keepalive':
        // Without this, a quiet table in a busy database would pin the log.
        if (!this.transaction) this.batch.position = message.position;
        return;
      case 'relation':
        this.relations.set(message.oid, { message, readers: new WeakMap() });
        return;
      case 'truncate':
        for (const followed of message.oids.flatMap(this.followersOf)) {
          this.gap(followed, 'was truncated');
          if (followed.route.decides) this.batch.truncated.add(followed.generationId);
        }
        return;
      case 'row':
        for (const followed of this.followersOf(message.oid)) {
          const { links, complete } = this.readerFor(followed, message.oid)?.(message) ?? UNKNOWN;
          this.link(followed, links);
          if (!complete && !followed.byPass.has(message.oid))
            this.gap(followed, `changed without logging ${followed.route.link.join(', ')}`);
        }
    }
  }

  private readerFor(followed: Followed, oid: number): LinkReader | undefined {
    const relation = this.relations.get(oid);
    if (relation && !relation.readers.has(followed))
      relation.readers.set(followed, linkReader(followed, relation.message));
    return relation?.readers.get(followed);
  }

  private link(followed: Followed, links: Key[]): void {
    for (const link of links) {
      if (this.remembered.characters > REMEMBERED_CHARACTERS) this.forget();
      if (!addTo(this.remembered.links, followed, link)) continue;
      this.remembered.characters += link.length + CHARACTERS_PER_ITEM;
      if (addTo(this.batch.links, followed, link)) this.batch.characters += link.length + CHARACTERS_PER_ITEM;
      this.noteTransaction();
    }
  }

  private forget(): void {
    this.remembered = { links: new Map(), characters: 0 };
  }

  private gap({ generationId, route }: Followed, what: string): void {
    this.batch.gaps.set(generationId, `${tableLabel(route.table)} ${what}.`);
    this.noteTransaction();
  }

  private noteTransaction(): void {
    if (!this.transaction || this.batch.xids.has(this.transaction.xid)) return;
    this.batch.xids.add(this.transaction.xid);
    this.batch.characters += CHARACTERS_PER_ITEM;
    this.batch.oldestCommit ??= this.transaction.committedAt;
  }
}

/** Tells whether the link is new. */
function addTo(links: Map<Followed, Set<Key>>, followed: Followed, link: Key): boolean {
  const known = links.get(followed) ?? links.set(followed, new Set()).get(followed)!;
  return known.size < known.add(link).size;
}

/** The old and new link values of a changed row, and whether the log says enough to find all of its documents. */
type LinkReader = (change: RowMessage) => { links: Key[]; complete: boolean };
const UNKNOWN = { links: [], complete: false };

/** Made anew for each description of the table that the log gives, since its columns can move. */
function linkReader({ route, reads, members }: Omit<Watch, 'entry'>, relation: RelationMessage): LinkReader {
  const names = new Map(
    members.flatMap(({ loggedNames }) => loggedNames.map(([name, logged]) => [logged, name] as const)),
  );
  const columns = relation.columns.map((column) => ({ ...column, name: names.get(column.name) ?? column.name }));
  const link = route.link.map((name) => columns.findIndex((column) => column.name === name));
  const read = columns.flatMap((column, at) => (reads.has(column.name) ? at : []));
  const revealed = link.every((at) => columns[at]?.inIdentity);
  if (link.includes(-1)) return () => UNKNOWN;

  return ({ before, after, whole, inserted }) => {
    if (whole && before && after && read.every((at) => after[at] === UNCHANGED || after[at] === before[at]))
      return { links: [], complete: true };
    const valuesIn = (row: Tuple): Tuple =>
      link.map((at) => (row[at] === UNCHANGED && before ? before[at] : row[at]) ?? null);
    const sides = [before, after].flatMap((row) => (row ? [valuesIn(row)] : []));
    const known = sides.filter((values) => !values.includes(UNCHANGED));
    // A null joins nothing.
    const links = known.filter((values) => !values.includes(null)).map((values) => toKey(values as string[]));
    return { links, complete: (inserted || revealed) && known.length === sides.length };
  };
}
