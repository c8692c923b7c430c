import { createHash, hash } from 'node:crypto';
import { isRejection, type BuiltDocument, type Rejection } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import type { Hashed } from './feed';

/**
 * The MD5 of a document as its source gave it, before an id was put in front. Postgres works out
 * the same, so that a pass need not fetch documents.
 */
export function documentHash(built: BuiltDocument | Rejection, { id: rule }: Encoding): string {
  if (isRejection(built)) return hash('md5', built.reason + built.document);
  if (rule.from !== 'key' || rule.attribute === undefined) return hash('md5', built.body);
  const rest = built.body.subarray(Buffer.byteLength(`{${JSON.stringify(rule.attribute)}:${JSON.stringify(built.id)}`));
  const members = rest.length > 1 ? rest.subarray(1) : rest;
  return createHash('md5').update('{').update(members).digest('hex');
}

export function hashed(built: BuiltDocument | Rejection, encoding: Encoding): Hashed {
  const found: Hashed = { key: built.key, id: built.id, hash: documentHash(built, encoding) };
  if ('next' in built) found.next = built.next;
  return found;
}
