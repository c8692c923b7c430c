import type { Endpoint, Reply } from '@/lib/model/api/endpoint';
import type { Arguments } from '@/lib/model/api/request';
import type { Store } from '@/lib/store/store';

/** The install that a command works on, by way of the API's own operations. */
export interface App {
  call<E extends Endpoint>(endpoint: E, values: Arguments<E>): Promise<Reply<E>>;
  /** Absent under `--server`. */
  store?: Store;
}

export interface AppOptions {
  server?: string;
}

/** Loads only the way that is used, so that a command with `--server` needs no database driver. */
export async function withApp<Result>(
  role: string,
  { server }: AppOptions,
  work: (app: App) => Promise<Result>,
): Promise<Result> {
  if (server !== undefined) return work((await import('./remote')).remoteApp(server));
  const [{ withStore }, { localApp }] = await Promise.all([import('../with-store'), import('./local')]);
  return withStore(role, (store) => work(localApp(store)));
}
