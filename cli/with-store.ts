import { IndexloomError } from '@/lib/model/errors';
import { migrate } from '@/lib/store/migrate';
import { openStore, type Store } from '@/lib/store/store';
import { withEnvironment, type AppEnvironment } from './with-environment';

/** Runs `work` on the app's database, migrated, and then stops whatever was started for it. */
export function withStore<Result>(
  role: string,
  work: (store: Store, environment: AppEnvironment) => Promise<Result>,
): Promise<Result> {
  return withEnvironment(async (environment) => {
    if (!/^postgres(ql)?:\/\//.test(environment.url)) throw unusable('it does not start with postgres://');
    const store = openStore({ ...environment, role });
    try {
      await assertReachable(store);
      await migrate(store);
      return await work(store, environment);
    } finally {
      await store.pool.end();
    }
  });
}

async function assertReachable({ pool }: Store): Promise<void> {
  try {
    await pool.query('SELECT');
  } catch (error) {
    // When every address of a host refuses, Node reports them together with no message.
    throw unusable((error instanceof AggregateError ? error.errors[0] : error).message);
  }
}

function unusable(reason: string): IndexloomError {
  return new IndexloomError('database_unreachable', `INDEXLOOM_DATABASE_URL cannot be used: ${reason}.`, {
    remedy: 'Set it to postgres://USER:PASSWORD@HOST:PORT/DATABASE, or unset it to use a local database.',
  });
}
