import { createHash } from 'node:crypto';
import { chunk, uniq } from 'es-toolkit';
import { z } from 'zod';
import { bodyText } from '@/lib/destinations/request';
import { firstIdOf, rowIdOf } from '@/lib/model/definition/passages';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { differences } from '@/lib/model/documents/difference';
import { isRejection, toKey, type BuiltDocument, type Key, type Rejection } from '@/lib/model/documents/document';
import type { IdRule } from '@/lib/model/documents/encoding';
import { comparableForm } from '@/lib/model/engines/comparable';
import type { Difference, DriftKind } from '@/lib/model/runs/run';
import { idsOf, keysOf } from '@/lib/sources/document-id';
import type { Mismatch } from '@/lib/store/runs/comparisons';
import { idFollowsKey, type Part } from '../generation/bind';
import { readAlteredFields, readIndexed } from '../run/call-engine';
import type { Job } from '../run/job';
import { outwaitLag } from './beside-live';
import { READ_BACK } from './channel';
import type { Comparison } from './compare';
import { readGroups } from './read-groups';

/** Sorts mismatches by entry. A document with no row is traced to the key that its id stands for, if there is one. */
export async function suspectsOf(parts: Part[], page: Mismatch[]): Promise<[Part, Suspect[]][]> {
  const orphans = new Set(page.filter((mismatch) => mismatch.key === null).map((mismatch) => mismatch.documentId));
  const sorted: [Part, Suspect[]][] = [];
  for (const part of parts) {
    const { feed, encoding } = part;
    const suspects: Suspect[] = page.flatMap(({ entry, key, documentId: id }) =>
      entry === part.name && key !== null ? { id, key } : [],
    );
    const guesses = (idFollowsKey(part) ? [...orphans] : []).map((id) => ({
      id,
      key: keyOfId(id, encoding.id, feed.entry),
    }));
    const ids = await feed.ids(encoding, uniq(keysOf(guesses)));
    for (const { id, key } of guesses) {
      // A guess counts only when it leads back to the same id: `007` is not the document of row 7.
      if (key && ids.get(key) === firstIdOf(feed.entry, id) && orphans.delete(id)) suspects.push({ id, key });
    }
    sorted.push([part, suspects]);
  }
  sorted[0]?.[1].push(...[...orphans].map((id) => ({ id })));
  return sorted.filter(([, suspects]) => suspects.length > 0);
}

/** The key that a document id may stand for. A hashed id gives none, and the caller must check the guess. */
export function keyOfId(documentId: string, rule: IdRule, entry: IndexEntry): Key | undefined {
  const { key = [], keyDelimiter = '_' } = entry;
  const id = rowIdOf(entry, documentId);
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

export interface Suspect {
  id: string;
  /** Unknown for a document whose id no key of this index gives. */
  key?: Key;
}

export interface Finding extends Suspect {
  kind: Exclude<DriftKind, 'settings'>;
  differences: Difference[];
}

export interface Verdicts {
  findings: Finding[];
  /** Documents that cannot be built, and so are rightly not as their rows are. */
  rejected: Rejection[];
  /** Those that were changing, or on their way to the index, and so are not blamed. */
  changing: number;
}

/** Waits until live sync has seen every change so far, and tells which of these keys it has yet to deliver. */
export type Undelivered = (part: Part, keys: Key[]) => Promise<Set<Key>>;

/** Blames a document only when it differs while its rows stand still: built, read back, and built again the same. */
export async function recheck(
  job: Job,
  { lane, target }: Pick<Comparison, 'lane' | 'target'>,
  part: Part,
  suspects: Suspect[],
  undelivered: Undelivered,
): Promise<Verdicts> {
  const verdicts: Verdicts = { findings: [], rejected: [], changing: 0 };
  const before = new Map<string, string>();
  for await (const built of build(job, part, suspects)) before.set(built.id, digest(built));
  const waiting = await undelivered(part, keysOf(suspects));
  await outwaitLag(job, lane);
  const normalize = comparableForm(lane.engine, await readAlteredFields(job, { lane, target }));

  for (const some of chunk(suspects, READ_BACK)) {
    const read = await readIndexed(job, { lane, target }, some);
    const indexed = new Map(read.map(({ id, body }) => [id, normalize(body)]));
    const after = new Map<string, BuiltDocument | Rejection>();
    const wantedIds = new Set(idsOf(some));
    for await (const built of build(job, part, some)) {
      if (isRejection(built) || wantedIds.has(built.id)) after.set(built.id, built);
    }

    for (const suspect of some) {
      const [built, found] = [after.get(suspect.id), indexed.get(suspect.id)];
      if (built && isRejection(built)) {
        verdicts.rejected.push(built);
        continue;
      }
      // A rejected row keeps all its earlier passages.
      const first = after.get(firstIdOf(part.feed.entry, suspect.id));
      if (first && isRejection(first)) continue;
      const wanted = built && normalize(bodyText(built.body));
      if (wanted === found) continue;
      if (waiting.has(suspect.key ?? '') || before.get(suspect.id) !== (built && digest(built))) verdicts.changing += 1;
      else if (wanted === undefined || found === undefined)
        verdicts.findings.push({ ...suspect, kind: wanted ? 'missing' : 'extra', differences: [] });
      else verdicts.findings.push({ ...suspect, kind: 'stale', differences: differences(wanted, found) });
    }
  }
  return verdicts;
}

async function* build(job: Job, part: Part, suspects: Suspect[]): AsyncIterable<BuiltDocument | Rejection> {
  const keys = uniq(keysOf(suspects));
  if (keys.length === 0) return;
  for await (const { documents, rejected } of readGroups(job, part, { keys })) {
    yield* documents;
    yield* rejected.map((rejection) => ({ ...rejection, id: rejection.id || rejection.key }));
  }
}

function digest(built: BuiltDocument | Rejection): string {
  return isRejection(built) ? '' : createHash('sha256').update(built.body).digest('base64');
}
