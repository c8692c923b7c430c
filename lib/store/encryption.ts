import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { IndexloomError } from '@/lib/model/errors';

const CIPHER = 'aes-256-gcm';

function keyFrom(secret: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', 'indexloom stored secrets', 32));
}

/** Keep the result in a text column whose name starts with `sealed_`: that is how rotation finds it. */
export function encrypt(secret: string, text: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, keyFrom(secret), nonce);
  const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
  return ['v1', ...[nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64url'))].join('.');
}

export function decrypt(secret: string, sealed: string): string {
  const [, nonce = '', tag = '', body = ''] = sealed.split('.');
  try {
    const decipher = createDecipheriv(CIPHER, keyFrom(secret), Buffer.from(nonce, 'base64url'), { authTagLength: 16 });
    decipher.setAuthTag(Buffer.from(tag, 'base64url'));
    return Buffer.concat([decipher.update(body, 'base64url'), decipher.final()]).toString('utf8');
  } catch (cause) {
    throw new IndexloomError('secret_unreadable', 'A stored secret was encrypted with a different INDEXLOOM_SECRET.', {
      remedy: 'Give every process the INDEXLOOM_SECRET that it was saved with, or enter the secret again.',
      cause,
    });
  }
}
