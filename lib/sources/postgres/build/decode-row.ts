import { entryName } from '@/lib/model/definition/pipeline';
import { toKey, type Key } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { IndexloomError } from '@/lib/model/errors';
import { fieldId, illegalId, keyIds, legalIds } from '@/lib/sources/document-id';
import type { Built } from '@/lib/sources/feed';
import type { BoundEntry } from '../catalog/bound-entry';
import { MARKER, readMarkers, type Fault } from '../compile/fault';

const EMPTY_OBJECT_BYTES = 2;

type Columns = (Buffer | null)[];

/** Reads the key and the id from the rows of one run of a compiled query. */
export function rowIdentifier(
  bound: BoundEntry,
  { id: rule }: Encoding,
): (columns: Columns) => { key: Key; id: string; idJson: string | null } {
  const width = bound.entry.key.length;
  const idOfKey = rule.from === 'key' && width > 0 ? keyIds(rule, bound.entry.keyDelimiter) : undefined;
  let previous: Key | undefined;

  return (columns) => {
    const parts = columns.slice(0, width).map((column) => column?.toString() ?? null);
    if (!parts.every((part) => part !== null)) throw badKeyError(bound, parts);
    const key = width > 0 ? toKey(parts) : '';
    // Rows come in key order, so a repeat follows its twin.
    if (key && key === previous) throw badKeyError(bound, parts);
    previous = key;
    const idJson = rule.from === 'field' ? (columns[width]?.toString() ?? null) : null;
    return { key, id: idOfKey?.(parts) ?? (idJson?.charCodeAt(0) === MARKER ? '' : fieldId(idJson)), idJson };
  };
}

/** Turns those rows into documents, without parsing them. */
export function rowDecoder(bound: BoundEntry, encoding: Encoding, faults: Fault[]): (columns: Columns) => Built {
  const rule = encoding.id;
  const identify = rowIdentifier(bound, encoding);
  const isLegal = rule.from === 'field' ? legalIds(rule) : undefined;
  const opening =
    rule.from === 'key' && rule.attribute !== undefined ? `{${JSON.stringify(rule.attribute)}:` : undefined;

  return (columns) => {
    const { key, id, idJson } = identify(columns);
    const json = columns.at(-1)!;
    const rest = json.length > EMPTY_OBJECT_BYTES ? ',' : '';
    const body = opening
      ? Buffer.concat([Buffer.from(opening + JSON.stringify(id) + rest), json.subarray(1)])
      : Buffer.from(json);
    const legal = isLegal?.(id) ?? true;

    if (body.includes(MARKER)) return { key, id: legal ? id : '', ...readMarkers(faults, body.toString()) };
    if (legal || rule.from !== 'field') return { key, id, body };
    return { key, ...illegalId(rule.field, idJson), document: body.toString() };
  };
}

/** For a key that has a null, or else that several rows share. */
export function badKeyError({ entry }: BoundEntry, parts: (string | null)[]): IndexloomError {
  const key = entry.key.map((column, at) => `${column} = ${JSON.stringify(parts[at]?.slice(0, 200) ?? null)}`);
  const [code, fault] = parts.includes(null)
    ? ['key_is_null', 'has a null in']
    : ['key_not_unique', 'is not unique: several rows have'];
  return new IndexloomError(code, `The key of "${entryName(entry)}" ${fault} ${key.join(', ')}.`, {
    remedy: 'Choose columns that identify a row, filter out those rows, or set "key: []" to only append.',
  });
}
