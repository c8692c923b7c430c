import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint, ROOT } from './fingerprint.js';
import { runOrExit } from './run.js';

const SOURCES = [
  'app',
  'components',
  'lib',
  'public',
  'proxy.ts',
  'next.config.ts',
  'postcss.config.mjs',
  'package.json',
  'package-lock.json',
  'scripts/build-web.js',
];

/**
 * Builds the web app, unless the last build came from the same sources.
 * @returns {void}
 */
export function buildWeb() {
  const stamp = join(ROOT, '.next/sources.sha256');
  const current = fingerprint(SOURCES);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return;
  console.error('Building the web app');
  runOrExit(process.execPath, ['node_modules/next/dist/bin/next', 'build'], { NEXT_TELEMETRY_DISABLED: '1' });
  unlinkExternalPackages();
  writeFileSync(stamp, current);
}

/**
 * The build reaches each package that it does not bundle through a link with a hash in its name. A tarball cannot
 * hold links, so this puts the packages' own names back.
 * @returns {void}
 */
function unlinkExternalPackages() {
  const links = join(ROOT, '.next/node_modules');
  const names = readdirSync(links).flatMap((name) => (name.startsWith('@') ? readdirSync(join(links, name)) : name));
  const hashedName = new RegExp(names.join('|'), 'g');
  const server = join(ROOT, '.next/server');
  for (const file of readdirSync(server, { recursive: true, withFileTypes: true })) {
    if (!file.isFile() || !file.name.endsWith('.js')) continue;
    const path = join(file.parentPath, file.name);
    writeFileSync(
      path,
      readFileSync(path, 'utf8').replace(hashedName, (name) => name.replace(/-[0-9a-f]+$/, '')),
    );
  }
  rmSync(links, { recursive: true });
}
