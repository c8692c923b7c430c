import { findPrograms, runProgram } from '../programs';
import { IS_ROOT } from '../server-user';

/** Installs a Debian package if this user can, and tells whether it did. */
export async function installWithApt(name: string): Promise<boolean> {
  if (!IS_ROOT || findPrograms('apt-get').length === 0) return false;
  console.error(`Installing ${name} with apt`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }, maxBuffer: Infinity };
  await runProgram('apt-get', ['update', '-qq'], options);
  await runProgram('apt-get', ['install', '-qqy', '--no-install-recommends', name], options);
  return true;
}
