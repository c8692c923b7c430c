import { rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { startMeilisearch } from './meilisearch';
import { startOpenSearch } from './opensearch';
import { freePort } from './ports';
import { providePostgres, startPostgres, type PostgresSettings } from './postgres';
import { runProgram } from './programs';
import { randomKey } from './random-key';
import { stopProcess, type Placement, type RunningServer } from './server-process';
import { serverUser, temporaryServerFolder } from './server-user';

type Stoppable = Omit<RunningServer, 'pid'>;

export interface ThrowawayPostgres extends Stoppable {
  port: number;
  /** Ends it without a checkpoint, as a crash would, and starts it again. */
  crash(): Promise<void>;
  /** Stops it and starts it again on the same port and data, with `settings` over those it began with. */
  restart(settings?: PostgresSettings): Promise<void>;
  /** Copies its disk while it is stopped. Resolves to the function that puts the copy back. */
  snapshot(): Promise<() => Promise<void>>;
  /** A streaming standby of it, which `select pg_promote()` makes a primary. */
  standby(): Promise<Stoppable>;
}

/** Runs a server on a free port, in a temporary folder that goes when it is stopped. */
export async function throwaway<Server extends Stoppable>(
  name: string,
  start: (placement: Placement) => Promise<Server>,
): Promise<Server> {
  const folder = await temporaryServerFolder(name);
  const server = await start({ folder, port: await freePort() });
  return {
    ...server,
    async stop() {
      await server.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** `settings` may be a function of the server's folder, for files such as certificates that must be put there first. */
export function throwawayPostgres(
  settings: PostgresSettings | ((folder: string) => Promise<PostgresSettings>) = {},
  version?: number,
): Promise<ThrowawayPostgres> {
  return throwaway('postgres', async (placement) => {
    const given = typeof settings === 'function' ? await settings(placement.folder) : settings;
    const password = randomKey();
    const data = join(placement.folder, 'data');
    const start = (more?: PostgresSettings, place = placement): Promise<RunningServer> =>
      startPostgres({
        ...place,
        password,
        version,
        settings: { fsync: 'off', max_connections: 500, ...given, ...more },
      });
    let server = await start();

    async function whileStopped(work: () => Promise<unknown>): Promise<void> {
      await server.stop();
      await work();
      server = await start();
    }

    return {
      url: server.url,
      port: placement.port,
      stop: () => server.stop(),
      async crash() {
        await stopProcess(server.pid, ['SIGQUIT', 'SIGKILL']);
        server = await start();
      },
      async restart(more) {
        await server.stop();
        server = await start(more);
      },
      async snapshot() {
        await whileStopped(() => runProgram('cp', ['-a', data, `${data}.snapshot`]));
        return () => whileStopped(() => rm(data, { recursive: true }).then(() => rename(`${data}.snapshot`, data)));
      },
      standby: () =>
        throwaway('standby', async (place) => {
          const program = join(dirname(await providePostgres(version)), 'pg_basebackup');
          const args = ['-d', server.url, '-D', join(place.folder, 'data'), '-R', '--checkpoint=fast', '--no-sync'];
          await runProgram(program, args, { ...serverUser(), cwd: place.folder });
          return start({}, place);
        }),
    };
  });
}

export function throwawayMeilisearch(): Promise<RunningServer & { apiKey: string }> {
  const apiKey = randomKey();
  return throwaway('meilisearch', async (placement) => ({
    ...(await startMeilisearch({ ...placement, apiKey })),
    apiKey,
  }));
}

export function throwawayOpenSearch(javaOptions?: string): Promise<RunningServer> {
  return throwaway('opensearch', (placement) => startOpenSearch({ ...placement, javaOptions }));
}
