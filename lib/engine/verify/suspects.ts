import { idsOfKeys } from '@/lib/postgres/build/ids-of-keys';
import type { Mismatch } from '@/lib/store/comparisons';
import type { Job } from '../job';
import { idFollowsKey, type Part } from '../plan-index';
import { keyOfId } from './key-of-id';
import type { Suspect } from './recheck';

/** Sorts mismatches by entry. A document with no row is traced to the key that its id stands for, if there is one. */
export async function suspectsOf(job: Job, parts: Part[], page: Mismatch[]): Promise<[Part, Suspect[]][]> {
  const orphans = new Set(page.filter((mismatch) => mismatch.key === null).map((mismatch) => mismatch.documentId));
  const sorted: [Part, Suspect[]][] = [];
  for (const part of parts) {
    const { bound, encoding } = part;
    const suspects: Suspect[] = page.flatMap(({ entry, key, documentId: id }) =>
      entry === part.name && key !== null ? { id, key } : [],
    );
    const guesses = idFollowsKey(part) ? [...orphans].flatMap((id) => keyOfId(id, encoding.id, bound.entry) ?? []) : [];
    // A guess counts only when it leads back to the same id: `007` is not the document of row 7.
    for (const [key, id] of await idsOfKeys(job.source, bound, encoding, guesses)) {
      if (orphans.delete(id)) suspects.push({ id, key });
    }
    sorted.push([part, suspects]);
  }
  sorted[0]?.[1].push(...[...orphans].map((id) => ({ id })));
  return sorted.filter(([, suspects]) => suspects.length > 0);
}
