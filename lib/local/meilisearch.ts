import { LOOPBACK } from './ports';
import { provideProgram } from './programs';
import { answersOk, launchServer, stopProcess, type Placement, type RunningServer } from './server-process';

export interface MeilisearchOptions extends Placement {
  apiKey: string;
}

/** True only for the server that knows this key. */
export function meilisearchAnswers(url: string, apiKey: string): Promise<boolean> {
  return answersOk(`${url}/keys`, { authorization: `Bearer ${apiKey}` });
}

export async function startMeilisearch({ apiKey, ...placement }: MeilisearchOptions): Promise<RunningServer> {
  const command = await provideProgram({
    name: 'meilisearch',
    condaPackage: 'meilisearch',
    installLine:
      process.platform === 'darwin'
        ? 'brew install meilisearch'
        : 'curl -L https://install.meilisearch.com | sh && sudo mv meilisearch /usr/local/bin/',
  });
  const address = `${LOOPBACK}:${placement.port}`;
  const url = `http://${address}`;
  const pid = await launchServer({
    ...placement,
    title: 'Meilisearch',
    command,
    args: ['--http-addr', address, '--db-path', 'data', '--no-analytics', '--log-level', 'WARN'],
    env: { MEILI_MASTER_KEY: apiKey },
    isReady: () => meilisearchAnswers(url, apiKey),
  });
  return { url, pid, stop: () => stopProcess(pid) };
}
