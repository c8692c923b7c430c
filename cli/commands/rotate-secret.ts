import { openHome, replaceKeptSecret } from '@/lib/local/home';
import { IndexloomError } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { rotateSecret as reseal } from '@/lib/services/access/rotate-secret';
import { commandContext } from '@/lib/services/context';
import { say } from '../output/terminal';
import { withStore } from '../with-store';

const SHORTEST_SECRET = 32;

/** The new secret comes from the environment, since any user of the machine can read a command's arguments. */
export async function rotateSecret(): Promise<void> {
  const next = process.env.INDEXLOOM_NEW_SECRET?.trim() ?? '';
  if (next.length < SHORTEST_SECRET) {
    const message = `INDEXLOOM_NEW_SECRET must hold the new secret, of ${SHORTEST_SECRET} characters or more.`;
    throw new IndexloomError('invalid_usage', message, { remedy: 'Make one with: openssl rand -base64 32' });
  }
  const count = await withStore('rotate-secret', (store) => reseal(commandContext(store), next));
  const isKept = !process.env.INDEXLOOM_SECRET?.trim();
  if (isKept) await replaceKeptSecret(await openHome(), next);
  const advice = isKept
    ? 'The new secret is kept with the local data. Now start Indexloom again.'
    : 'Now start every Indexloom process again, with INDEXLOOM_SECRET set to the new secret.';
  say('ok', `Encrypted ${countOf(count, 'stored secret')} again, and signed everyone out.`, advice);
}
