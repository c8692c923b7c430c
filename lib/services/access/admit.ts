import { and, eq, gt } from 'drizzle-orm';
import { emailSchema } from '@/lib/model/access';
import { IndexloomError } from '@/lib/model/errors';
import { auditEvents, links, users } from '@/lib/store/schema/access';
import { fromNow } from '@/lib/store/sql';
import { inTransaction, type Store } from '@/lib/store/store';
import { audit } from '../context';
import { lockAccess } from './change-access';
import { isOpenInvitation } from './invitations';
import type { Identity } from './oidc-client';
import type { User } from './set-password';

const REFUSAL_QUIET_MS = 3_600_000;

/** The user with the provider's verified address. An open invitation makes one, in the role that it names. */
export async function admit(store: Store, identity: Identity): Promise<User> {
  const given = identity.email ?? '';
  // In lower case, some letters of other alphabets turn into ours, and would match another's address.
  const email = /^[ -~]+$/.test(given) ? emailSchema.safeParse(given).data : undefined;
  const user = email && identity.isVerified && (await inTransaction(store, (inner) => enter(inner, email)));
  if (user) return user;

  await recordRefusal(store, {
    subject: email ?? 'An account with no address',
    subjectId: identity.subject,
    detail: email && identity.isVerified ? 'not a user, and not invited' : 'not verified by the provider',
  });
  throw refusalOf(email, identity);
}

async function enter(store: Store, email: string): Promise<User | undefined> {
  const { db } = store;
  // An invitation works once, whether by its link or this way.
  await lockAccess(db);
  const record = async (user: User, action: `user.${string}`, detail: string): Promise<User> => {
    await audit({ store, actor: { kind: 'user', id: user.id, name: email, role: user.role } }, action, user, detail);
    return user;
  };
  const [known] = await db.select().from(users).where(eq(users.email, email));
  if (known) return record(known, 'user.sign_in', 'by single sign-on');

  const [invitation] = await db
    .delete(links)
    .where(and(eq(links.email, email), isOpenInvitation))
    .returning();
  if (!invitation) return undefined;
  const { role, createdBy } = invitation;
  const [joined] = await db.insert(users).values({ email, name: email, role }).returning();
  return record(joined!, 'user.join', `as ${role}, by single sign-on and an invitation from ${createdBy}`);
}

function refusalOf(email: string | undefined, { isVerified }: Identity): IndexloomError {
  if (!email) {
    return new IndexloomError('address_unverified', 'The provider gave no usable email address for this account.', {
      remedy: 'Ask whoever runs the provider to send the claims "email" and "email_verified".',
    });
  }
  if (!isVerified) {
    return new IndexloomError('address_unverified', `The provider does not say that ${email} is verified.`, {
      remedy: 'Verify the address there, or ask whoever runs the provider to send the claim "email_verified".',
    });
  }
  return new IndexloomError('not_invited', `${email} is not a user, and has no open invitation.`, {
    remedy: 'Ask an admin to invite this address, or use another account.',
  });
}

/** Once an hour for each account, since the audit log is never pruned and a provider may know the whole world. */
async function recordRefusal(
  { db }: Store,
  refusal: { subject: string; subjectId: string; detail: string },
): Promise<void> {
  const { subjectId, detail, at } = auditEvents;
  const isRepeat = and(
    eq(subjectId, refusal.subjectId),
    eq(detail, refusal.detail),
    gt(at, fromNow(-REFUSAL_QUIET_MS)),
  );
  if (await db.$count(auditEvents, isRepeat)) return;
  await db.insert(auditEvents).values({ actor: 'single sign-on', action: 'user.refuse', ...refusal });
}
