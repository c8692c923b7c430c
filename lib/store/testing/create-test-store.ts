import { createTestDatabase } from '@/lib/local/testing';
import { migrate } from '../migrate';
import { openStore, type Store } from '../store';

export const TEST_SECRET = 'a-secret-that-only-the-tests-ever-use';

export type TestStore = Store & { url: string; drop(): Promise<void> };

/** A migrated app database of its own. */
export async function createTestStore(serverUrl?: string): Promise<TestStore> {
  const database = await createTestDatabase(undefined, serverUrl);
  const store = openStore({ url: database.url, secret: TEST_SECRET, role: 'test' });
  await migrate(store);
  return {
    ...store,
    url: database.url,
    async drop() {
      await store.pool.end();
      await database.drop();
    },
  };
}
