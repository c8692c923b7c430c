import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LOOPBACK } from './ports';
import { provideProgram, runProgram } from './programs';
import { launchServer, stopProcess, type Placement, type RunningServer } from './server-process';
import { giveToServerUser, serverUser } from './server-user';
import { withClient } from './with-client';

const OLDEST_VERSION = 14;
const INSTALLED_VERSION = 17;
const DEBIAN_FOLDER = '/usr/lib/postgresql';

export type PostgresSettings = Record<string, string | number>;

export interface PostgresOptions extends Placement {
  password: string;
  settings?: PostgresSettings;
  /** The major version of a new cluster. Without it, whichever is at hand. */
  version?: number;
}

export function postgresUrl(port: number, password: string): string {
  return `postgres://postgres:${password}@${LOOPBACK}:${port}/postgres`;
}

export function postgresAnswers(url: string): Promise<boolean> {
  return withClient(url, async () => true).catch(() => false);
}

/** A fast shutdown, then an immediate one: a replication client that is stuck can hold up the first for ever. */
export function stopPostgres(pid: number): Promise<void> {
  return stopProcess(pid, ['SIGINT', 'SIGQUIT', 'SIGKILL']);
}

/** Starts Postgres on the data in `folder`, which is created the first time. */
export async function startPostgres(options: PostgresOptions): Promise<RunningServer> {
  const data = join(options.folder, 'data');
  const dataVersion = existsSync(data) ? Number(await readFile(join(data, 'PG_VERSION'), 'utf8')) : undefined;
  const command = await providePostgres(dataVersion ?? options.version);
  if (!dataVersion) await createCluster(join(dirname(command), 'initdb'), data, options);

  const settings: PostgresSettings = {
    listen_addresses: LOOPBACK,
    port: options.port,
    unix_socket_directories: '',
    wal_level: 'logical',
    max_replication_slots: 100,
    max_wal_senders: 100,
    max_connections: 200,
    ...options.settings,
  };
  const url = postgresUrl(options.port, options.password);
  const pid = await launchServer({
    ...options,
    title: 'Postgres',
    command,
    args: ['-D', data, ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`])],
    user: serverUser(),
    isReady: () => postgresAnswers(url),
  });
  return { url, pid, stop: () => stopPostgres(pid) };
}

/** Existing data opens only with the major version that made it. */
export function providePostgres(dataVersion?: number): Promise<string> {
  const debianVersions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER).sort().reverse() : [];
  const [apt, brew] = dataVersion ? [`-${dataVersion}`, `@${dataVersion}`] : ['', ''];
  return provideProgram({
    name: 'postgres',
    condaPackage: `postgresql=${dataVersion ?? INSTALLED_VERSION}`,
    installLine:
      process.platform === 'darwin' ? `brew install postgresql${brew}` : `sudo apt-get install postgresql${apt}`,
    folders: debianVersions.map((version) => join(DEBIAN_FOLDER, version, 'bin')),
    isUsable(path) {
      const { stdout } = spawnSync(path, ['--version'], { ...serverUser(), cwd: '/', encoding: 'utf8' });
      const version = Number(/\d+/.exec(stdout)?.[0]);
      return dataVersion ? version === dataVersion : version >= OLDEST_VERSION;
    },
  });
}

/** Made beside its place and then renamed, so that an interrupted first start leaves no half-made cluster. */
async function createCluster(
  initdb: string,
  data: string,
  { folder, password, settings }: PostgresOptions,
): Promise<void> {
  const draft = `${data}.new`;
  const passwordFile = join(folder, 'password');
  await rm(draft, { recursive: true, force: true });
  await writeFile(passwordFile, password, { mode: 0o600 });
  await giveToServerUser(passwordFile);
  const args = [
    `--pgdata=${draft}`,
    '--username=postgres',
    `--pwfile=${passwordFile}`,
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    `--locale=${process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'}`,
    ...(settings?.fsync === 'off' ? ['--no-sync'] : []),
  ];
  await runProgram(initdb, args, { ...serverUser(), cwd: folder }).finally(() => rm(passwordFile));
  await rename(draft, data);
}
