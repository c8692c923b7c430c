import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, realpath, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { giveToServerUser, serverUserCanReach } from './server-user';

const REACHABLE_FOLDER = '/var/lib/indexloom';

/** `postgres` in the home. Where `nobody` cannot reach that, as under /root, it is a link to a folder that it can. */
export async function postgresFolder(home: string): Promise<string> {
  const folder = join(home, 'postgres');
  if (!existsSync(folder)) {
    if (serverUserCanReach(home)) {
      await mkdir(folder, { mode: 0o700 });
    } else {
      await mkdir(REACHABLE_FOLDER, { recursive: true });
      await chmod(REACHABLE_FOLDER, 0o755);
      await symlink(await mkdtemp(join(REACHABLE_FOLDER, 'postgres-')), folder);
    }
    await giveToServerUser(folder);
  }
  return realpath(folder);
}
