import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { freePort, LOOPBACK } from './ports';
import { provideProgram, runProgram } from './programs';
import { answersOk, launchServer, stopProcess, type Placement, type RunningServer } from './server-process';
import { serverUser, serverUserCanReach } from './server-user';

export interface OpenSearchOptions extends Placement {
  javaOptions?: string;
}

/** Starts a single node with no sign-in, for tests and benchmarks. */
export async function startOpenSearch({ javaOptions = '', ...placement }: OpenSearchOptions): Promise<RunningServer> {
  const command = await provideProgram({
    name: 'opensearch',
    condaPackage: 'opensearch',
    installLine:
      process.platform === 'darwin' ? 'brew install opensearch' : '"${SHELL}" <(curl -L https://micro.mamba.pm)',
    isUsable: (path) => serverUserCanReach(path) && existsSync(resolve(path, '../../config')),
    // The package lacks this folder, and the server will not start without it.
    afterInstall: (prefix) => mkdir(join(prefix, 'libexec/opensearch/plugins'), { recursive: true }),
  });
  const installation = resolve(command, '../..');
  const condaJava = resolve(installation, '../../lib/jvm');
  const url = `http://${LOOPBACK}:${placement.port}`;
  const pid = await launchServer({
    ...placement,
    title: 'OpenSearch',
    command,
    args: [],
    env: {
      OPENSEARCH_PATH_CONF: await writeConfig(installation, placement),
      OPENSEARCH_JAVA_HOME: existsSync(condaJava) ? condaJava : (process.env.OPENSEARCH_JAVA_HOME ?? ''),
      OPENSEARCH_JAVA_OPTS: javaOptions,
      OPENSEARCH_TMPDIR: join(placement.folder, 'tmp'),
    },
    user: serverUser(),
    isReady: () => answersOk(`${url}/_cluster/health?wait_for_status=yellow&timeout=1s`),
  });
  return { url, pid, stop: () => stopProcess(pid) };
}

async function writeConfig(installation: string, { folder, port }: Placement): Promise<string> {
  const config = join(folder, 'config');
  const asServerUser = { ...serverUser(), cwd: folder };
  await runProgram('mkdir', ['-p', 'logs', 'tmp'], asServerUser);
  await runProgram('cp', ['-R', join(installation, 'config'), folder], asServerUser);

  // The server runs in its installation, where it may not write.
  const jvmOptions = await readFile(join(config, 'jvm.options'), 'utf8');
  await writeFile(join(config, 'jvm.options'), jvmOptions.replaceAll('logs/', `${folder}/logs/`));

  const settings = {
    'discovery.type': 'single-node',
    'network.host': LOOPBACK,
    'http.port': port,
    'transport.port': await freePort(),
    'path.data': join(folder, 'data'),
    'path.logs': join(folder, 'logs'),
    'cluster.routing.allocation.disk.threshold_enabled': false,
  };
  await writeFile(join(config, 'opensearch.yml'), JSON.stringify(settings, null, 2));
  return config;
}
