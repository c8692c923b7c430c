import { hasRole, type Actor, type Role } from '@/lib/model/access';
import { IndexloomError } from '@/lib/model/errors';
import { auditEvents } from '@/lib/store/schema/access';
import { inTransaction, type Store } from '@/lib/store/store';

/** The first argument of every service. */
export interface Context {
  store: Store;
  actor: Actor;
}

/** Whoever runs a command has the app's database and its secret, and so every right. */
export function commandContext(store: Store): Context {
  return { store, actor: { kind: 'command', name: 'command line', role: 'admin' } };
}

export function requireRole({ actor }: Context, role: Role): void {
  if (hasRole(actor, role)) return;
  throw new IndexloomError('forbidden', `This needs the ${role} role, and yours is ${actor.role}.`, {
    remedy: 'Ask an admin to do it, or to change your role.',
  });
}

/** Runs `work` in one transaction, so that a change and its audit entry are kept or lost together. */
export function atomically<Result>(context: Context, work: (context: Context) => Promise<Result>): Promise<Result> {
  return inTransaction(context.store, (store) => work({ ...context, store }));
}

/** Records a change. Admins read `detail`, so it holds no secret. */
export async function audit(
  { store, actor }: Context,
  action: `${string}.${string}`,
  subject: { id?: string | number; name: string },
  detail?: string,
): Promise<void> {
  await store.db
    .insert(auditEvents)
    .values({ actor: actor.name, action, subject: subject.name, subjectId: subject.id?.toString(), detail });
}
