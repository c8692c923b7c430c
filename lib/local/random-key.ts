import { randomBytes } from 'node:crypto';

/** A password or key that needs no escaping in a URL. */
export function randomKey(): string {
  return randomBytes(32).toString('hex');
}
