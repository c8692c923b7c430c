import { differenceBy, union } from 'es-toolkit';
import type { Operation } from '@/lib/destinations/writer';
import type { Key, Rejection } from '@/lib/model/document';
import { idsOfKeys } from '@/lib/postgres/build/ids-of-keys';
import type { Counts } from '@/lib/store/run-progress';
import type { Channel } from '../channel';
import type { Job } from '../job';
import { idFollowsKey, type Part } from '../plan-index';
import { readGroups } from '../read-groups';

export interface Written {
  counts: Required<Pick<Counts, 'written' | 'deleted' | 'bytes' | 'sourceMs' | 'engineMs'>>;
  rejected: Rejection[];
  /** The keys whose documents are now right, as they were asked for and as the build spells them. */
  settled: Key[];
}

/** Makes the index agree with the source on these keys: what can be built is written, and the rest is deleted. */
export async function writeKeys(job: Job, channel: Channel, part: Part, keys: Key[]): Promise<Written> {
  const counts = { written: 0, deleted: 0, bytes: 0, sourceMs: 0, engineMs: 0 };
  const rejected: Rejection[] = [];
  const found = new Map<Key, string>();

  for await (const group of readGroups(job, part, { keys })) {
    for (const { key, id } of [...group.documents, ...group.rejected]) found.set(key, id);
    const result = await channel.send(group.documents);
    rejected.push(...group.rejected, ...result.rejected);
    counts.written += group.documents.length - result.rejected.length;
    counts.bytes += group.bytes;
    counts.sourceMs += group.sourceMs;
    counts.engineMs += result.engineMs;
  }

  const deletes = await deletesFor(job, part, keys, found);
  const result = await channel.send(deletes);
  rejected.push(...result.rejected);
  counts.deleted = deletes.length - result.rejected.length - result.absent;
  counts.engineMs += result.engineMs;

  const unsettled = new Set(rejected.map((rejection) => rejection.key));
  return { counts, rejected, settled: union([...found.keys()], keys).filter((key) => !unsettled.has(key)) };
}

/** Like `writeKeys`, but the keys that have a document are left as they are. */
export async function deleteKeys(job: Job, channel: Channel, part: Part, keys: Key[]): Promise<Written> {
  const deletes = await findDeletes(job, part, keys);
  const { rejected, absent, engineMs } = await channel.send(deletes);
  const settled = differenceBy(deletes, rejected, ({ key }) => key).map(({ key }) => key);
  return {
    counts: { written: 0, deleted: settled.length - absent, bytes: 0, sourceMs: 0, engineMs },
    rejected: [],
    settled,
  };
}

/** Those of the keys that give no document now, with the ids that they had. */
export async function findDeletes(job: Job, part: Part, keys: Key[]): Promise<Operation[]> {
  const found = new Map<Key, string>();
  for await (const { documents, rejected } of readGroups(job, part, { keys })) {
    for (const { key, id } of [...documents, ...rejected]) found.set(key, id);
  }
  return deletesFor(job, part, keys, found);
}

async function deletesFor(job: Job, part: Part, keys: Key[], found: Map<Key, string>): Promise<Operation[]> {
  const absent = keys.filter((key) => !found.has(key));
  if (absent.length === 0 || !idFollowsKey(part)) return [];
  // A key can be spelt in two ways, and a row can answer to a key that is not its own: only ids settle it.
  const kept = new Set(found.values());
  const ids = await idsOfKeys(job.source, part.bound, part.encoding, absent);
  return [...ids].filter(([, id]) => id && !kept.has(id)).map(([key, id]) => ({ key, id }));
}
