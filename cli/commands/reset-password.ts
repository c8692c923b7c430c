import { createResetLink } from '@/lib/services/access/links';
import { commandContext } from '@/lib/services/context';
import { browserUrl, type WebOptions } from '../address';
import { emit, say } from '../output/terminal';
import { withStore } from '../with-store';

export async function resetPassword(email: string, address: WebOptions): Promise<void> {
  const { path, expiresAt } = await withStore('reset-password', (store) =>
    createResetLink(commandContext(store), { email }),
  );
  say('ok', `This link sets a new password for ${email}. It works once, until ${expiresAt.toISOString()}.`);
  await emit(`${browserUrl(address)}${path}\n`);
}
