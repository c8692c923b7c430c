import { createHash } from 'node:crypto';
import { chunk } from 'es-toolkit';
import { differences } from '@/lib/model/difference';
import { isRejection, type BuiltDocument, type Key, type Rejection } from '@/lib/model/document';
import type { Difference, DriftKind } from '@/lib/model/run';
import { callEngine } from '../call-engine';
import type { Job } from '../job';
import type { Part } from '../plan-index';
import { readGroups } from '../read-groups';
import { textOf, type Comparison } from './compare';

/** Documents are read back a few at a time, since each may be megabytes. */
export const READ_BACK = 25;

export interface Suspect {
  id: string;
  /** Unknown for a document whose id no key of this index gives. */
  key?: Key;
}

export interface Finding extends Suspect {
  kind: DriftKind;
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

  for (const some of chunk(suspects, READ_BACK)) {
    const read = await callEngine(job, lane, () =>
      lane.writer.get(
        target,
        some.map(({ id }) => id),
      ),
    );
    const indexed = new Map(read.map(({ id, body }) => [id, lane.engine.normalize(body)]));
    const after = new Map<string, BuiltDocument | Rejection>();
    for await (const built of build(job, part, some)) after.set(built.id, built);

    for (const suspect of some) {
      const [built, found] = [after.get(suspect.id), indexed.get(suspect.id)];
      if (built && isRejection(built)) {
        verdicts.rejected.push(built);
        continue;
      }
      const wanted = built && lane.engine.normalize(textOf(built.body));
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
  const keys = keysOf(suspects);
  if (keys.length === 0) return;
  for await (const { documents, rejected } of readGroups(job, part, { keys })) {
    yield* documents;
    yield* rejected.map((rejection) => ({ ...rejection, id: rejection.id || rejection.key }));
  }
}

function keysOf(suspects: Suspect[]): Key[] {
  return suspects.flatMap((suspect) => suspect.key ?? []);
}

function digest(built: BuiltDocument | Rejection): string {
  return isRejection(built) ? '' : createHash('sha256').update(built.body).digest('base64');
}
