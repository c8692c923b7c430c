import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../package-root';
import { randomKey } from '../random-key';
import { ensureDatabase, withClient } from '../with-client';

const NAME = 'sample_shop';

/** Loads the shop into an empty database, all of it or none. */
export async function loadSampleShop(url: string): Promise<void> {
  const sql = await readFile(join(PACKAGE_ROOT, 'lib/local/sample/shop.sql'), 'utf8');
  await withClient(url, (client) => client.query(sql));
}

/**
 * Creates the shop's database on a server, once. `register` gets its URL before the rows are loaded, so that a
 * start which was cut short does both again. Its owner is no superuser, since a mapping can hold SQL.
 */
export async function createSampleShop(serverUrl: string, register: (url: string) => Promise<void>): Promise<void> {
  const url = await ensureDatabase(serverUrl, NAME);
  await withClient(url, async (client) => {
    await client.query('SELECT pg_advisory_lock(hashtext($1))', [NAME]);
    if ((await client.query(`SELECT FROM pg_tables WHERE schemaname = 'public'`)).rowCount) return;

    const password = randomKey();
    if (!(await client.query('SELECT FROM pg_roles WHERE rolname = $1', [NAME])).rowCount) {
      await client.query(`CREATE ROLE ${NAME} LOGIN REPLICATION`);
    }
    await client.query(`ALTER ROLE ${NAME} PASSWORD '${password}'; ALTER DATABASE ${NAME} OWNER TO ${NAME}`);
    const ownerUrl = Object.assign(new URL(url), { username: NAME, password }).href;
    await register(ownerUrl);
    await loadSampleShop(ownerUrl);
  });
}
