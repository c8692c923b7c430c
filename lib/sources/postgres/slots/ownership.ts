import { pick } from 'es-toolkit';
import type { Stream } from '@/lib/store/generations/streams';
import type { Store } from '@/lib/store/store';
import { surveyServer } from '../connection/survey-server';
import type { SlotState } from './slot';

export type Install = NonNullable<Stream['install']>;

/** Which app database this is. A restored or copied one differs from its original. */
export async function readInstall({ pool }: Store): Promise<Install> {
  return pick(await surveyServer(pool), ['database', 'startedAt', 'listensAt']);
}

/**
 * Whether the slot is not this install's to read or drop: the record of it was copied from another app database, or
 * someone has read further than the record says. Read the slot first and the stream second, as capture moves both.
 */
export function isForeign(stream: Stream, install: Install, slot: SlotState | undefined): boolean {
  if (stream.install && stream.install.database !== install.database) return true;
  return slot !== undefined && stream.acknowledged !== null && slot.confirmed > stream.acknowledged;
}

/** Of two installs that meet at one slot, the copy is in another database, or in a server that has started elsewhere. */
export function isCopy({ install: recorded }: Stream, install: Install): boolean {
  if (!recorded) return false;
  const isElsewhere = recorded.startedAt !== install.startedAt && recorded.listensAt !== install.listensAt;
  return recorded.database !== install.database || isElsewhere;
}
