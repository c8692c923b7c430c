import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtCommand, uniqueName } from '@/lib/local/testing';
import { launch, type Launched } from '@/lib/local/testing/app';

type Variables = Record<string, string>;

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Workspace {
  /** Writes a file and gives its name, relative to the folder that commands run in. */
  write(content: string | Uint8Array | object, name?: string): Promise<string>;
  start(args: string[], env?: Variables): Launched & { finished: Promise<Finished> };
  run(args: string[], env?: Variables): Promise<Finished>;
  remove(): Promise<void>;
}

/** A folder in which the built command runs. Unless told of an app database, a command that opens one fails. */
export async function createWorkspace(shared: Variables = {}): Promise<Workspace> {
  const [executable, folder] = await Promise.all([builtCommand(), mkdtemp(join(tmpdir(), 'indexloom-cli-'))]);
  const defaults = { INDEXLOOM_DATABASE_URL: 'none', INDEXLOOM_SECRET: 'the-secret-of-a-test', INDEXLOOM_HOME: folder };

  const start: Workspace['start'] = (args, env) => {
    const launched = launch(executable, args, { ...defaults, ...shared, ...env }, folder);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      launched.child[name]?.on('data', (text) => (output[name] += text));
    return { ...launched, finished: launched.ended.then((status) => ({ status, ...output })) };
  };
  return {
    start,
    run: (args, env) => start(args, env).finished,
    async write(content, name = `${uniqueName('file')}.yaml`) {
      const isRaw = typeof content === 'string' || content instanceof Uint8Array;
      await writeFile(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
      return name;
    },
    remove: () => rm(folder, { recursive: true, force: true }),
  };
}

export function ndjson(text: string): unknown[] {
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}
