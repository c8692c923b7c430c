import type { Generation } from '@/lib/store/generations';
import type { Part } from '../plan-index';

/** What a mode adds to a load. A full run adds nothing. */
export interface LoadHooks {
  /** Before anything is changed: throws when the mode cannot work. May give the catalog's fingerprint. */
  admit?(parts: Part[]): Promise<string | undefined>;
  /** The generation exists, and no row has been read for it yet. */
  follow?(generation: Generation, parts: Part[]): Promise<void>;
  /** The generation being replaced must take no more writes once this resolves. */
  retire?(): Promise<void>;
}
