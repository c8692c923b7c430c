import { LOOPBACK } from './ports';
import { provideProgram } from './programs';
import { answersOk, launchServer, stopProcess, type Placement, type RunningServer } from './server-process';

export interface MeilisearchOptions extends Placement {
  apiKey: string;
}

export function meilisearchUrl(port: number): string {
  return `http://${LOOPBACK}:${port}`;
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
  const url = meilisearchUrl(placement.port);
  const pid = await launchServer({
    ...placement,
    title: 'Meilisearch',
    command,
    args: [
      '--http-addr',
      `${LOOPBACK}:${placement.port}`,
      '--db-path',
      'data',
      '--no-analytics',
      '--log-level',
      'WARN',
    ],
    env: { MEILI_MASTER_KEY: apiKey },
    isReady: () => meilisearchAnswers(url, apiKey),
  });
  return { url, pid, stop: () => stopProcess(pid) };
}
