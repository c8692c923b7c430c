// Installs the dependencies when they differ from the lock file. It runs before any is there, so it imports none.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './fingerprint.js';
import { runOrExit } from './run.js';

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean } | undefined>}
 */
function packagesIn(lockFile) {
  const path = join(ROOT, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Indexloom needs Node 20.19 or later, and this is ${process.version}. Get it from https://nodejs.org.`);
  process.exit(1);
}

const installed = packagesIn('node_modules/.package-lock.json');
const isStale = Object.entries(packagesIn('package-lock.json')).some(
  ([path, wanted]) => path !== '' && !wanted?.optional && installed[path]?.version !== wanted?.version,
);
if (isStale) {
  console.error('Installing dependencies');
  // The last two undo `npm install --global`, whose settings this process inherits when the source is a git URL.
  runOrExit('npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--no-global',
    '--location=project',
  ]);
}
