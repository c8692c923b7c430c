import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { chmod, mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { IndexloomError } from '@/lib/model/errors';
import { IS_ROOT } from './server-user';
import { withLock } from './with-lock';

export const runProgram = promisify(execFile);

export interface Program {
  /** The executable's name. */
  name: string;
  /** What to ask conda-forge for. */
  condaPackage: string;
  /** One line that installs it by hand. */
  installLine: string;
  /** Looked through after `PATH`. */
  folders?: string[];
  isUsable?(path: string): boolean;
  /** Mends a fresh install. */
  afterInstall?(prefix: string): Promise<unknown>;
}

/** Root's home is closed to `nobody`. Neither place can be written by other users, as a shared temporary folder can. */
export function cacheFolder(): string {
  if (IS_ROOT) return '/var/cache/indexloom';
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'indexloom');
}

/** Every copy of a program on `PATH` and then in `folders`, with links followed. */
export function findPrograms(name: string, folders: string[] = []): string[] {
  return [...(process.env.PATH ?? '').split(delimiter), ...folders]
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path));
}

/** The path of an installed copy, or else of one that micromamba installs from conda-forge. */
export async function provideProgram(program: Program): Promise<string> {
  const installed = findPrograms(program.name, program.folders).find((path) => program.isUsable?.(path) ?? true);
  if (installed) return installed;

  const prefix = join(cacheFolder(), program.condaPackage.replace('=', '-'));
  const marker = join(prefix, '.installed');
  if (!existsSync(marker)) {
    const micromamba = findMicromamba(program);
    await mkdir(cacheFolder(), { recursive: true });
    await chmod(cacheFolder(), 0o755);
    await withLock(cacheFolder(), async () => {
      if (existsSync(marker)) return;
      await install(micromamba, program, prefix);
      await writeFile(marker, '');
    });
  }
  return realpathSync(join(prefix, 'bin', program.name));
}

function findMicromamba({ name, installLine }: Program): string {
  const [micromamba] = findPrograms('micromamba');
  if (micromamba) return micromamba;
  throw new IndexloomError('missing_program', `No usable ${name} was found, nor micromamba to install it with.`, {
    remedy: `Install it: ${installLine}`,
  });
}

async function install(micromamba: string, program: Program, prefix: string): Promise<void> {
  console.error(`Installing ${program.condaPackage} from conda-forge into ${prefix}`);
  await rm(prefix, { recursive: true, force: true });
  try {
    await runProgram(micromamba, ['create', '-qy', '-p', prefix, '-c', 'conda-forge', program.condaPackage]);
  } catch (cause) {
    const message = `Installing ${program.condaPackage} failed. ${(cause as Error).message.trim()}`;
    throw new IndexloomError('missing_program', message, { remedy: `Install it: ${program.installLine}`, cause });
  }
  await program.afterInstall?.(prefix);
  await runProgram('chmod', ['-R', 'a+rX', prefix]);
}
