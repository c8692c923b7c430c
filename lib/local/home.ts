import { existsSync } from 'node:fs';
import { access, constants, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { IndexloomError } from '@/lib/model/errors';
import { IS_CHECKOUT, PACKAGE_ROOT } from './package-root';
import { randomKey } from './random-key';
import { withLock } from './with-lock';

const SECRET_FILE = 'secret';

/** Creates the folder for local data. A checkout has its own; an installed package never writes into itself. */
export async function openHome(): Promise<string> {
  const given = process.env.INDEXLOOM_HOME?.trim().replace(/^~(?=\/|$)/, homedir());
  const home = resolve(given || join(IS_CHECKOUT ? PACKAGE_ROOT : homedir(), '.indexloom'));
  try {
    await mkdir(home, { recursive: true });
    await access(home, constants.W_OK);
  } catch (cause) {
    throw new IndexloomError('home_unusable', `Local data cannot be kept in ${home}: ${(cause as Error).message}`, {
      remedy: 'Set INDEXLOOM_HOME to a folder that this user can write to.',
      cause,
    });
  }
  return home;
}

/** Only this user can read the file, and a crash never leaves half of it. */
export async function writePrivateFile(path: string, text: string): Promise<void> {
  await writeFile(`${path}.new`, text, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
}

export function replaceKeptSecret(home: string, secret: string): Promise<void> {
  return writePrivateFile(join(home, SECRET_FILE), `${secret}\n`);
}

/** The secret kept in `home`, generated the first time. */
export function keptSecret(home: string): Promise<string> {
  const path = join(home, SECRET_FILE);
  return withLock(home, async () => {
    if (!existsSync(path)) await replaceKeptSecret(home, randomKey());
    return (await readFile(path, 'utf8')).trim();
  });
}
