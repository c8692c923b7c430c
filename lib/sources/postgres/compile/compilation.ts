import type { Json } from '@/lib/model/definition/primitives';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { Problem } from '@/lib/model/errors';
import type { BoundEntry } from '../catalog/bound-entry';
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
