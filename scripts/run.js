import { spawnSync } from 'node:child_process';
import { ROOT } from './fingerprint.js';

/**
 * Runs a program in the checkout with its output on standard error, and exits if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 * @returns {void}
 */
export function runOrExit(command, args, env) {
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: [0, 2, 2], env: { ...process.env, ...env } });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}
