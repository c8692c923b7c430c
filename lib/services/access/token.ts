import { createHash, randomBytes } from 'node:crypto';

/** Only the hash is stored. The token is random and long, so a fast hash is enough. */
export function newToken(prefix = ''): { token: string; tokenHash: string } {
  const token = prefix + randomBytes(32).toString('base64url');
  return { token, tokenHash: hashToken(token) };
}

export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}
