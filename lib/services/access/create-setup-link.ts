import { users } from '@/lib/store/schema/access';
import type { Store } from '@/lib/store/store';
import { commandContext } from '../context';
import { createLink } from './create-link';

export async function needsSetup({ db }: Store): Promise<boolean> {
  return (await db.$count(users)) === 0;
}

/** The path at which the first admin is created, while there is none. Each process that starts prints its own. */
export async function createSetupLink(store: Store): Promise<string | undefined> {
  if (!(await needsSetup(store))) return undefined;
  const createdBy = commandContext(store).actor.name;
  return (await createLink(store.db, { kind: 'setup', email: null, role: 'admin', createdBy })).path;
}
