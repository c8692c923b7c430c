import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { drizzle } from 'drizzle-orm/node-postgres';
import { migrate as applyMigrations } from 'drizzle-orm/node-postgres/migrator';
import { Logger, runMigrations } from 'graphile-worker';
import { IndexloomError } from '@/lib/model/errors';
import { hasWrongKey, sealExposedSecrets } from './connections/connections';
import { sealStoredOptions } from './pipelines/option-secrets';
import { APP_SCHEMA, QUEUE_SCHEMA } from './schema/namespace';
import type { Db, Store } from './store';

const JOURNAL_TABLE = 'migrations';
const KEEP_ALIVE_MS = 500;

/** This file runs from lib/store in a checkout and from dist/ once bundled; drizzle/ is at the root of both. */
function findMigrations(folder = dirname(fileURLToPath(import.meta.url))): string {
  if (existsSync(join(folder, 'drizzle', 'meta', '_journal.json'))) return join(folder, 'drizzle');
  if (dirname(folder) !== folder) return findMigrations(dirname(folder));
  throw new IndexloomError('migrations_missing', 'The drizzle folder is missing from this installation.', {
    remedy: 'Install Indexloom again.',
  });
}

/** Brings the app's schema and the queue's up to date. Processes that start together take turns. */
export async function migrate(store: Store): Promise<void> {
  const { db, pool } = store;
  const config = { migrationsFolder: findMigrations(), migrationsSchema: APP_SCHEMA, migrationsTable: JOURNAL_TABLE };
  // The lock ends with the transaction, whatever becomes of this process.
  await db.transaction(async (lock) => {
    await lock.execute(sql`select pg_advisory_xact_lock(hashtext('indexloom migrations'))`);
    await keepingAlive(lock, applyMigrations(drizzle(pool), config));
    const newest = readMigrationFiles(config).at(-1)?.folderMillis;
    const journal = sql`${sql.identifier(APP_SCHEMA)}.${sql.identifier(JOURNAL_TABLE)}`;
    const unknown = await lock.execute(sql`select from ${journal} where created_at > ${newest}`);
    if (unknown.rowCount) {
      throw new IndexloomError('database_too_new', 'A newer version of Indexloom has migrated this database.', {
        remedy: 'Upgrade this installation, or restore the backup from before the upgrade.',
      });
    }
    if (!(await hasWrongKey(store))) {
      await sealExposedSecrets({ ...store, db: lock });
      await sealStoredOptions({ ...store, db: lock });
    }
    const logger = new Logger(() => () => undefined);
    await keepingAlive(lock, runMigrations({ pgPool: pool, schema: QUEUE_SCHEMA, logger }));
  });
}

/** The store ends an idle transaction. So this one outlasts long work on another connection, but not a frozen process. */
async function keepingAlive(tx: Db, work: Promise<void>): Promise<void> {
  const timer = setInterval(() => void tx.execute(sql`select`).catch(() => undefined), KEEP_ALIVE_MS);
  await work.finally(() => clearInterval(timer));
}
