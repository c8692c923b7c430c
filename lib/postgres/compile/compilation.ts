import type { Encoding } from '@/lib/model/encoding';
import type { Problem } from '@/lib/model/errors';
import type { Json } from '@/lib/model/primitives';
import type { BoundEntry } from '../bind/bind-entry';
import type { Fault } from './fault';

/** The state of compiling one query. */
export interface Compilation {
  bound: BoundEntry;
  encoding: Encoding;
  /** A marker in a document gives a position in this list. */
  faults: Fault[];
  /** Fields whose type cannot hold their column. */
  problems: Problem[];
  /** SQL for each constant and default, which needs no row to be checked. */
  constants: { path: Problem['path']; sql: string; value: Json }[];
  relations: number;
}
