import { execFileSync, spawnSync } from 'node:child_process';
import { chown, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { once } from 'es-toolkit';

export interface User {
  uid?: number;
  gid?: number;
}

export const IS_ROOT = process.getuid?.() === 0;

/** Postgres and OpenSearch refuse to run as root, so root runs them as `nobody`. Spread this into spawn options. */
export const serverUser = once((): User => (IS_ROOT ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : {}));

function idOfNobody(flag: string): number {
  return Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
}

export function serverUserCanReach(path: string): boolean {
  return spawnSync('test', ['-x', path], { ...serverUser(), cwd: '/' }).status === 0;
}

export async function giveToServerUser(path: string): Promise<void> {
  const { uid, gid } = serverUser();
  if (uid !== undefined && gid !== undefined) await chown(path, uid, gid);
}

/** A new folder that only the servers' user can open. */
export async function temporaryServerFolder(name: string): Promise<string> {
  const parent = serverUserCanReach(tmpdir()) ? tmpdir() : '/tmp';
  const folder = await mkdtemp(join(parent, `indexloom-${name}-`));
  await giveToServerUser(folder);
  return folder;
}
