import { once } from 'es-toolkit';
import { IndexloomError } from '@/lib/model/errors';
import { openStore, type Store } from '@/lib/store/store';

/** Next may load this module twice, for pages and for routes. Each copy has its own pool, and they share nothing. */
export const webStore = once((): Store => {
  const { INDEXLOOM_DATABASE_URL: url, INDEXLOOM_SECRET: secret } = process.env;
  if (url && secret) return openStore({ url, secret, role: 'web' });
  throw new IndexloomError('not_configured', 'The web app was started without its database and its secret.', {
    remedy: 'Start it with `indexloom start` or `indexloom web`.',
  });
});
