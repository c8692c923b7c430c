import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LOOPBACK } from '../ports';
import { postgresAnswers } from '../postgres';
import { findPrograms } from '../programs';
import { launchServer, stopProcess, type RunningServer } from '../server-process';
import { giveToServerUser, serverUser } from '../server-user';
import { throwaway } from '../throwaway';
import { installWithApt } from './apt';

export async function providePgBouncer(): Promise<string> {
  const find = () => findPrograms('pgbouncer', ['/usr/sbin'])[0];
  const path = find() ?? ((await installWithApt('pgbouncer')) && find());
  if (path) return path;
  const line = process.platform === 'darwin' ? 'brew install pgbouncer' : 'sudo apt-get install pgbouncer';
  throw new Error(`The tests need pgbouncer. Install it: ${line}`);
}

/** A pooler in transaction mode. Its `url` is `databaseUrl` by way of the pooler. */
export async function startPgBouncer(databaseUrl: string): Promise<RunningServer> {
  const command = await providePgBouncer();
  const target = new URL(databaseUrl);
  return throwaway('pgbouncer', async (placement) => {
    const files = {
      'users.txt': `"${target.username}" "${target.password}"\n`,
      'pgbouncer.ini': `[databases]
* = host=${target.hostname} port=${target.port || 5432}
[pgbouncer]
listen_addr = ${LOOPBACK}
listen_port = ${placement.port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
`,
    };
    for (const [name, text] of Object.entries(files)) {
      await writeFile(join(placement.folder, name), text);
      await giveToServerUser(join(placement.folder, name));
    }
    const url = Object.assign(new URL(target), { host: `${LOOPBACK}:${placement.port}` }).href;
    const pid = await launchServer({
      ...placement,
      title: 'pgbouncer',
      command,
      args: ['pgbouncer.ini'],
      user: serverUser(),
      isReady: () => postgresAnswers(url),
    });
    return { url, pid, stop: () => stopProcess(pid, ['SIGKILL']) };
  });
}
