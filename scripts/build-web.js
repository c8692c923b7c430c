import { existsSync, readFileSync, writeFileSync } from 'node:fs';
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
  writeFileSync(stamp, current);
}
