import { uniq } from 'es-toolkit';
import { onlyIdsCompare } from '@/lib/model/engines/comparable';
import { IndexloomError } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import type { SettingDrift } from '@/lib/model/runs/patrol';
import { keysOf } from '@/lib/sources/document-id';
import { amendGeneration, currentGeneration } from '@/lib/store/generations/generations';
import { INDEX_DELETED, markForRebuild } from '@/lib/store/generations/marks';
import { rejectedAmong } from '@/lib/store/generations/rejections';
import { clearDrift, recordDrift } from '@/lib/store/runs/comparisons';
import { whileHeld } from '@/lib/store/runs/lifecycle';
import { addCounts, expectDocuments, resetCounts } from '@/lib/store/runs/progress';
import { undeliveredBy } from '@/lib/sync/deliver/beside-live';
import { compare } from '@/lib/sync/deliver/compare';
import { recheck, suspectsOf, type Finding } from '@/lib/sync/deliver/recheck';
import { rejectionScope } from '@/lib/sync/deliver/rejections';
import { assertKeyed, bindPlan, planLane, type Part } from '@/lib/sync/generation/bind';
import { guardRemoval } from '@/lib/sync/generation/gates';
import { reviewGeneration } from '@/lib/sync/generation/review';
import { testServing } from '@/lib/sync/generation/search-tests';
import { recordLook, restoreDrifted } from '@/lib/sync/patrol/look';
import { inspectIndex, readAlteredFields } from '@/lib/sync/run/call-engine';
import type { Job } from '@/lib/sync/run/job';
import { describeLane, scopeOf, type Lane } from '@/lib/sync/run/lane';

/** Per index and destination. The counts go on beyond it. */
const MAX_REPORTED = 1000;

/** Given each page of findings, with the documents that cannot be built among them. */
export type Mend = (
  part: Part,
  findings: (Pick<Finding, 'id' | 'key'> & { kind?: Finding['kind'] })[],
) => Promise<void>;

/** Compares the index with a fresh build of the mapping that loaded it, and reports what differs. */
export async function runVerify(job: Job, lane: Lane, mend?: Mend): Promise<void> {
  if (!lane.engine.stores) return job.log('info', `${describeLane(lane)} keeps no documents to compare.`);
  await job.enter(lane, 'comparing');
  const generation = await currentGeneration(job.db, lane);
  const existing = await inspectIndex(job, lane);
  if (!existing) {
    if (generation) await markForRebuild(job.db, generation.id, INDEX_DELETED);
    throw new IndexloomError('index_missing', `The index ${describeLane(lane)} does not exist.`, {
      remedy: 'Start a full run.',
    });
  }
  const { plan, parts } = generation
    ? { plan: generation.plan, parts: await bindPlan(job.source, generation.plan) }
    : await planLane(job, lane);
  for (const part of parts) assertKeyed(part, `a ${job.run.mode} run`);
  if (generation && !lane.fits(generation)) {
    await job.log(
      'warning',
      `${describeLane(lane)} is compared with version ${generation.version}, which loaded it. A release or a full run applies the newer mapping.`,
    );
  }

  if (generation) await reviewGeneration(job, lane, generation);
  await resetCounts(job.db, lane);
  await whileHeld(job.db, job.run, (tx) => clearDrift(tx, job.run.id, lane.destination, lane.entries));
  const startedAt = new Date().toISOString();
  const settings = generation ? await recordLook(job, lane, generation, existing) : [];
  await reportSettings(job, lane, settings);
  if (mend && generation) await restoreDrifted(job, lane, generation, settings);

  const index = { lane, target: { plan, name: lane.indexName, staging: false } };
  const altered = await readAlteredFields(job, index);
  if (altered?.length) {
    const extent = onlyIdsCompare(altered)
      ? 'in any way, so only ids are compared'
      : `in ${uniq(altered).join(', ')}, which are left out`;
    await job.log('info', `${describeLane(lane)}: the engine may change documents ${extent}.`);
  }
  let [documents, differed, reported, changing] = [0, 0, 0, 0];

  await compare(job, {
    ...index,
    parts,
    contents: true,
    atOnce: 2,
    onExpect: (part, expected) => expectDocuments(job.db, scopeOf(lane, part), expected),
    onRead: (part, { documents: built, rejected, sourceMs }) =>
      addCounts(job.db, scopeOf(lane, part), { read: built.length + rejected.length, sourceMs }),
    async onCounted(counts) {
      documents = counts.after;
      if (mend && generation) await guardRemoval(job, lane, { ...counts, serving: generation, remapped: false });
    },
    async onMismatches(page) {
      for (const [part, suspects] of await suspectsOf(parts, page)) {
        const verdicts = await recheck(job, index, part, suspects, undeliveredBy(job, generation));
        // A listed rejection is a known gap, and not drift.
        const listed = await rejectedAmong(job.db, rejectionScope(lane, part), keysOf(verdicts.findings));
        const drifted = verdicts.findings.filter(({ key = '' }) => !listed.has(key));
        const count = (kind: Finding['kind']): number => drifted.filter((finding) => finding.kind === kind).length;
        const rejected = mend ? 0 : listed.size + verdicts.rejected.length;
        await addCounts(job.db, scopeOf(lane, part), {
          missing: count('missing'),
          stale: count('stale'),
          extra: count('extra'),
          rejected,
        });
        const origin = { runId: job.run.id, destination: lane.destination, entry: part.name };
        const shown = drifted.slice(0, Math.max(0, MAX_REPORTED - reported));
        await whileHeld(job.db, job.run, (tx) =>
          recordDrift(
            tx,
            shown.map(({ id, ...finding }) => ({ ...origin, ...finding, documentId: id })),
          ),
        );
        differed += drifted.length;
        reported += shown.length;
        changing += verdicts.changing;
        await mend?.(part, [...verdicts.findings, ...verdicts.rejected]);
      }
    },
  });
  if (generation && (mend || differed === 0))
    await amendGeneration(job.db, job.run, generation.id, {
      comparison: { at: startedAt, documents, differed, unexplained: false },
    });
  if (generation && !mend) await testServing(job, lane, generation);
  if (changing > 0)
    await job.log('info', `${describeLane(lane)}: left out ${countOf(changing, 'document')} with changes under way.`);
}

/** They belong to the whole index, so they are listed under its first entry. */
async function reportSettings(job: Job, lane: Lane, drifted: SettingDrift[]): Promise<void> {
  if (drifted.length === 0) return;
  const entry = lane.entries[0]!;
  const findings = drifted.map(({ path, derived, existing }) => ({
    ...{ runId: job.run.id, destination: lane.destination, entry, kind: 'settings' as const, documentId: path },
    differences: [{ path, source: derived, indexed: existing }],
  }));
  await whileHeld(job.db, job.run, (tx) => recordDrift(tx, findings));
  await addCounts(job.db, scopeOf(lane, { name: entry }), { settings: drifted.length });
}
