import { createHash } from 'node:crypto';
import { toKey, type Key, type Rejection } from '@/lib/model/documents/document';
import type { IdLimits, IdRule } from '@/lib/model/documents/encoding';

export function legalIds({ maxBytes, legal }: IdLimits): (id: string) => boolean {
  const pattern = legal === undefined ? undefined : new RegExp(`^(?:${legal})$`);
  return (id) => id !== '' && Buffer.byteLength(id) <= maxBytes && (pattern?.test(id) ?? true);
}

/** Derives ids from the text of keys, so that no two keys share one. */
export function keyIds(rule: IdRule & { from: 'key' }, delimiter = '_'): (key: string[]) => string {
  const isLegal = legalIds(rule);
  return (key) => {
    const parts = rule.prefix === undefined ? key : [rule.prefix, ...key];
    const plain = parts.join(delimiter);
    const splitsBack = (): boolean => toKey(plain.split(delimiter)) === toKey(parts);
    if (isLegal(plain) && !/^[kh]--/.test(plain) && (parts.length === 1 || splitsBack())) return plain;
    const encoded = `k--${Buffer.from(toKey(parts)).toString('base64url')}`;
    return encoded.length <= rule.maxBytes ? encoded : `h--${createHash('sha256').update(toKey(parts)).digest('hex')}`;
  };
}

/** The id that a field's JSON stands for. A number keeps its digits, and null gives the empty id. */
export function fieldId(json: string | null): string {
  return json?.startsWith('"') ? (JSON.parse(json) as string) : (json ?? '');
}

/** The fault of a document whose id is taken from a field that holds this JSON. */
export function illegalId(field: string, json: string | null): Pick<Rejection, 'id' | 'code' | 'field' | 'reason'> {
  const reason = `"${field}" is the id of the document, and the engine does not take ${json?.slice(0, 100) ?? 'null'} as one.`;
  return { id: '', code: 'invalid_id', field, reason };
}

export function idsOf(documents: { id: string }[]): string[] {
  return documents.map(({ id }) => id);
}

/** Leaves out the documents whose key is unknown. */
export function keysOf(documents: { key?: Key }[]): Key[] {
  return documents.map(({ key }) => key).filter((key) => key !== undefined);
}
