import { z } from 'zod';
import { toKey, type Key } from '@/lib/model/document';
import type { IdRule } from '@/lib/model/encoding';
import type { IndexEntry } from '@/lib/model/pipeline';

/** The key that a document id may stand for. A hashed id gives none, and the caller must check the guess. */
export function keyOfId(id: string, rule: IdRule, { key = [], keyDelimiter = '_' }: IndexEntry): Key | undefined {
  if (rule.from !== 'key') return rule.from === 'field' ? toKey([id]) : undefined;
  const prefixed = rule.prefix !== undefined;
  const parts = id.startsWith('k--')
    ? decode(id.slice(3))
    : key.length === 1 && !prefixed
      ? [id]
      : id.split(keyDelimiter);
  const own = prefixed ? parts?.slice(1) : parts;
  return own?.length === key.length && !id.startsWith('h--') ? toKey(own) : undefined;
}

function decode(encoded: string): string[] | undefined {
  try {
    return z.array(z.string()).parse(JSON.parse(Buffer.from(encoded, 'base64url').toString()));
  } catch {
    return undefined;
  }
}
