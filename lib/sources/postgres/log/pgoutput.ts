// The frames of a logical replication connection. Field names are those of the protocol:
// https://www.postgresql.org/docs/current/protocol-replication.html
// https://www.postgresql.org/docs/current/protocol-logicalrep-message-formats.html

/** Stands for a large value that an update left alone, and which the log therefore leaves out. */
export const UNCHANGED = Symbol('unchanged');

/** Values stay Postgres's own text: a parsed time or number would lose digits. */
export type Tuple = (string | null | typeof UNCHANGED)[];

export interface RelationMessage {
  type: 'relation';
  oid: number;
  columns: { name: string; inIdentity: boolean }[];
}

export interface RowMessage {
  type: 'row';
  oid: number;
  /** Absent for an insert, and for an update that leaves the replica identity as it was. */
  before?: Tuple;
  /** Whether `before` is the whole row, and not just its replica identity. */
  whole: boolean;
  after?: Tuple;
  inserted: boolean;
}

/** Its time, in microseconds, tells it from a commit at the same position of another history. */
export interface Commit {
  position: bigint;
  time: bigint;
}

export type LogMessage =
  | { type: 'begin'; xid: number; committedAt: Date }
  | ({ type: 'commit' } & Commit)
  | { type: 'keepalive'; position: bigint }
  | { type: 'truncate'; oids: number[] }
  | RelationMessage
  | RowMessage;

const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

class Reader {
  private offset = 0;
  constructor(
    private readonly bytes: Buffer,
    private readonly decoding: BufferEncoding,
  ) {}

  skip(length: number): number {
    this.offset += length;
    return this.offset - length;
  }

  tag(): string {
    return String.fromCharCode(this.uint(1));
  }

  uint(length: 1 | 2 | 4): number {
    return this.bytes.readUIntBE(this.skip(length), length);
  }

  uint64(): bigint {
    return this.bytes.readBigUInt64BE(this.skip(8));
  }

  text(length: number): string {
    return this.bytes.toString(this.decoding, this.skip(length), this.offset);
  }

  name(): string {
    const name = this.text(this.bytes.indexOf(0, this.offset) - this.offset);
    this.skip(1);
    return name;
  }

  tuple(): Tuple {
    const values: Tuple = [];
    for (let left = this.uint(2); left > 0; left -= 1) {
      const tag = this.tag();
      values.push(tag === 't' ? this.text(this.uint(4)) : tag === 'u' ? UNCHANGED : null);
    }
    return values;
  }
}

/** Decodes one frame of a replication connection that speaks version 1 of pgoutput. */
export function decodeFrame(frame: Buffer, decoding: BufferEncoding): LogMessage | undefined {
  const reader = new Reader(frame, decoding);
  if (reader.tag() === 'k') return { type: 'keepalive', position: reader.uint64() };
  reader.skip(24); // XLogData: the start and the end of the WAL, and the server's clock
  const tag = reader.tag();
  switch (tag) {
    case 'B': {
      reader.skip(8); // The transaction's final LSN
      const committedAt = new Date(POSTGRES_EPOCH_MS + Number(reader.uint64() / 1000n));
      return { type: 'begin', committedAt, xid: reader.uint(4) };
    }
    case 'C':
      reader.skip(9); // Flags, and the LSN of the commit. The end of the transaction follows
      return { type: 'commit', position: reader.uint64(), time: reader.uint64() };
    case 'R':
      return decodeRelation(reader);
    case 'I':
    case 'U':
    case 'D':
      return decodeRow(reader, tag);
    case 'T': {
      const length = reader.uint(4);
      reader.skip(1); // CASCADE and RESTART IDENTITY
      return { type: 'truncate', oids: Array.from({ length }, () => reader.uint(4)) };
    }
    default:
      // Origins and type names say nothing about which rows changed.
      return undefined;
  }
}

function decodeRelation(reader: Reader): RelationMessage {
  const oid = reader.uint(4);
  reader.name(); // Namespace
  reader.name(); // Relation name
  reader.skip(1); // Replica identity setting
  const columns = Array.from({ length: reader.uint(2) }, () => {
    const column = { inIdentity: reader.uint(1) === 1, name: reader.name() };
    reader.skip(8); // The type's OID and modifier
    return column;
  });
  return { type: 'relation', oid, columns };
}

function decodeRow(reader: Reader, operation: 'I' | 'U' | 'D'): RowMessage {
  const oid = reader.uint(4);
  const first = reader.tag(); // N: the new row. K: the old key. O: the whole old row
  const tuple = reader.tuple();
  if (first === 'N') return { type: 'row', oid, after: tuple, whole: false, inserted: operation === 'I' };
  const after = operation === 'U' && reader.tag() === 'N' ? reader.tuple() : undefined;
  return { type: 'row', oid, before: tuple, after, whole: first === 'O', inserted: false };
}

/** Tells the server that everything up to `position` is safe with us. */
export function encodeStatus(position: bigint, wantsReply: boolean): Buffer {
  const frame = Buffer.alloc(34);
  frame.write('r');
  // Standby status update: written, flushed and applied positions, our clock, and whether to reply at once.
  for (const offset of [1, 9, 17]) frame.writeBigUInt64BE(position, offset);
  frame.writeBigInt64BE(BigInt(Date.now() - POSTGRES_EPOCH_MS) * 1000n, 25);
  frame.writeUInt8(Number(wantsReply), 33);
  return frame;
}
