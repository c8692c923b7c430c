import type { Store } from './store';

/** Runs `work` with a store whose queries share one transaction. Nested calls become savepoints. */
export function inTransaction<Result>(store: Store, work: (store: Store) => Promise<Result>): Promise<Result> {
  return store.db.transaction((db) => work({ ...store, db }));
}
