import { isEqual, uniq } from 'es-toolkit';
import type { Key } from '@/lib/model/documents/document';
import { isKeyless } from '@/lib/model/engines/key-rule';
import { keysOf } from '@/lib/sources/document-id';
import { documentHash } from '@/lib/sources/hash';
import type { Generation } from '@/lib/store/generations/generations';
import { compareWithLedger, countLedger, readLedger } from '@/lib/store/generations/ledger';
import { readPatrolState } from '@/lib/store/generations/marks';
import { rejectedAmong } from '@/lib/store/generations/rejections';
import { awaitCapture } from '../deliver/beside-live';
import { cutParts, readGroups } from '../deliver/read-groups';
import { rejectionScope } from '../deliver/rejections';
import { withoutOnTheirWay } from '../patrol/pass';
import type { Job } from '../run/job';
import type { Lane } from '../run/lane';
import type { Part } from './bind';

const KEYS_AT_ONCE = 2000;

/**
 * A pass of the new mapping over the ledger, which stops at the first document that the edit changes. The index is
 * `behind` when some differ only because their rows have changed: the old mapping gives the same for them, or,
 * where that can no longer be built, they are on their way already.
 */
export async function proveUnchanged(
  job: Job,
  lane: Lane,
  generation: Generation,
  parts: Part[],
  old: Part[] | undefined,
): Promise<'same' | 'behind' | 'changed'> {
  if (parts.some(({ feed }) => isKeyless(feed.entry))) return 'changed';
  await job.enter(lane, 'comparing');
  const { now: began } = (await readPatrolState(job.db, generation.id))!;
  const listed = await countLedger(job.db, generation.id);
  let [known, behind] = [0, false];

  async function editChanges(part: Part, documents: { id: string; key: Key }[]): Promise<boolean> {
    if (documents.length === 0) return false;
    behind = true;
    let keys = uniq(keysOf(documents));
    const before = old?.[parts.indexOf(part)];
    if (!before) {
      await awaitCapture(job);
      const rejected = await rejectedAmong(job.db, rejectionScope(lane, part), keys);
      const settled = await withoutOnTheirWay(job, generation.id, began, part, documents);
      return settled.some(({ key }) => !rejected.has(key));
    }
    if (!isEqual(before.feed.entry.key, part.feed.entry.key)) return true;
    // A row can change between the two builds, but hardly three times running.
    for (let tries = 0; tries < 3 && keys.length > 0; tries += 1) {
      const [was, is] = [await hashesOf(job, before, keys), await hashesOf(job, part, keys)];
      keys = keys.filter((key) => was.get(key) !== is.get(key)).slice(0, KEYS_AT_ONCE);
    }
    return keys.length > 0;
  }

  for (const { part, ranges } of await cutParts(job, parts)) {
    for (const range of ranges) {
      for await (const hashes of part.feed.hashes(part.encoding, range, job.brake.aborted)) {
        job.throttle.spend(hashes.length);
        const found = await compareWithLedger(job.db, generation.id, hashes, began);
        known += found.known;
        if (await editChanges(part, found.differing)) return 'changed';
      }
      await job.throttle.ready(job.brake.stopping);
    }
  }

  for await (const page of known === listed.all ? [] : readLedger(job.db, generation.id, KEYS_AT_ONCE)) {
    for (const part of parts) {
      const own = page.filter(({ entry, key }) => entry === part.name && key);
      const existing = await part.feed.existing(keysOf(own));
      const gone = own.filter(({ key }) => !existing.has(key));
      if (await editChanges(part, gone)) return 'changed';
    }
  }
  for (const part of parts) await part.feed.assertUnique(part.encoding);
  return behind ? 'behind' : 'same';
}

async function hashesOf(job: Job, part: Part, keys: Key[]): Promise<Map<Key, string>> {
  const hashes = new Map<Key, string>();
  for await (const { documents, rejected } of readGroups(job, part, { keys })) {
    for (const built of [...documents, ...rejected])
      hashes.set(built.key, (hashes.get(built.key) ?? '') + built.id + documentHash(built, part.encoding));
  }
  return hashes;
}
