import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { providePostgres } from '@/lib/local/postgres';
import { createTestDatabase, type TestDatabase } from '@/lib/local/testing/test-database';
import { databaseUrl, ensureDatabase, withClient } from '@/lib/local/with-client';
import type { Defer } from './clean-up';
import type { Workbench } from './workbench';

export const WORKLOAD = join(import.meta.dirname, 'workload');

/** Runs one of the workload's scripts. Its output is thrown away unless `onLine` is given. */
export function psql(url: string, args: string[], onLine?: (line: string) => void): Promise<void> {
  return postgresTool('psql', ['-XqAt', '-v', 'ON_ERROR_STOP=1', ...args], url, onLine);
}

/** Runs one of Postgres's own programs, with the URL as its last argument. */
export async function postgresTool(
  name: string,
  args: string[],
  url: string,
  onLine?: (line: string) => void,
): Promise<void> {
  const program = join(dirname(await providePostgres()), name);
  const address = new URL(url);
  const env = { ...process.env, PGPASSWORD: address.password };
  address.password = '';
  const child = spawn(program, [...args, address.href], {
    cwd: WORKLOAD,
    env,
    stdio: ['ignore', onLine ? 'pipe' : 'ignore', 'inherit'],
  });
  if (child.stdout && onLine) createInterface(child.stdout).on('line', onLine);
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`${name} ${args.join(' ')} ended with status ${status}.`);
}

/** The URL of a shop with this many products. It is generated once, and kept for later invocations. */
export async function cachedShop(serverUrl: string, products: number): Promise<string> {
  const name = `shop_${products}`;
  const draft = `${name}_draft`;
  await withClient(serverUrl, async (client) => {
    await client.query('SELECT pg_advisory_lock(hashtext($1))', [name]);
    if ((await client.query('SELECT FROM pg_database WHERE datname = $1', [name])).rowCount) return;
    console.error(`Generating ${products.toLocaleString('en')} products, once`);
    await client.query(`DROP DATABASE IF EXISTS ${draft} WITH (FORCE)`);
    await psql(await ensureDatabase(serverUrl, draft), ['-v', `products=${products}`, '-f', 'shop.sql']);
    await client.query(`ALTER DATABASE ${draft} RENAME TO ${name}`);
  });
  return databaseUrl(serverUrl, name);
}

/** A copy of the reference shop, for a measurement that changes it. */
export async function copyOfShop({ serverUrl, products }: Workbench, defer: Defer, setUp = ''): Promise<TestDatabase> {
  const template = new URL(await cachedShop(serverUrl, products)).pathname.slice(1);
  const source = await createTestDatabase(setUp, serverUrl, template);
  defer(source.drop);
  return source;
}
