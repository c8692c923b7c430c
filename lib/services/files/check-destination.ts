import { differenceBy } from 'es-toolkit';
import { openWriter } from '@/lib/destinations/open-writer';
import { scratchName } from '@/lib/destinations/test-steps';
import { revealSecrets, type SecretSources } from '@/lib/destinations/with-secrets';
import type { Writer } from '@/lib/destinations/writer';
import { DESTINATION_DEFAULTS, type Destination } from '@/lib/model/definition/destination';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import type { JsonObject } from '@/lib/model/definition/primitives';
import { enabledEntries } from '@/lib/model/definition/variants';
import type { EngineDefinition, ExistingIndex, IndexPlan, MappedEntry } from '@/lib/model/engines/definition';
import { planProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { indexTargets, type Naming } from '@/lib/model/engines/index-targets';
import { referenceRefusal, refusalUnder } from '@/lib/model/engines/load-refusal';
import { secretsIn } from '@/lib/model/engines/option-secrets';
import { groupByReferences } from '@/lib/model/engines/references';
import { IndexloomError, isFinal, type Path, type Problem } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { errorAt, hasErrors, warningAt } from '@/lib/model/problem';
import { currentGeneration } from '@/lib/store/generations/generations';
import { findIndexOwner } from '@/lib/store/generations/index-owners';
import { unsealOption } from '@/lib/store/pipelines/option-secrets';
import type { Store } from '@/lib/store/store';
import { planIndex } from '@/lib/sync/plan';
import { failureAt } from './check-source';
import { namingOf, resolveEngine, type Connections } from './connections';

/** A check does not wait out an engine's long queue. */
const TRIAL_WAIT_MS = 10_000;

export interface Findings {
  /** What was found in order, in words. */
  passed: string[];
  problems: Problem[];
}

/**
 * Tests the connection, then sets each planned index beside what the engine holds. It changes none of them.
 * Only the app's database knows who owns an index, so without `store` that is left open.
 */
export async function checkDestination(
  pipeline: Pipeline,
  destination: Destination,
  connections: Connections,
  store?: Store,
  entries = enabledEntries(pipeline, process.env),
): Promise<Findings> {
  const name = destination.connection;
  const naming = namingOf(pipeline, destination, connections);
  const writer = openWriter(
    resolveEngine(destination, connections),
    { ...destination, taskTimeoutMs: TRIAL_WAIT_MS },
    { secrets: secretsOf(store) },
  );
  try {
    const { version, steps } = await writer.test();
    const failed = steps.find(({ status }) => status === 'failed');
    if (failed) {
      const path = ['destinations', pipeline.destinations.indexOf(destination), 'connection'];
      const message = `The destination "${name}" is not ${failed.name}: ${failed.message}`;
      return { passed: [], problems: [errorAt(path, `not_${failed.name}`, message, failed.remedy)] };
    }
    const { passed, problems } = await checkIndexes(writer, pipeline, entries, destination, naming, store);
    const server = [engineOf(naming.type).label, version].filter(Boolean).join(' ');
    return { passed: [[`Destination "${name}": ${server}, writable`, ...passed].join('\n')], problems };
  } finally {
    await writer.close();
  }
}

async function checkIndexes(
  writer: Writer,
  pipeline: Pipeline,
  entries: MappedEntry[],
  destination: Destination,
  naming: Naming,
  store?: Store,
): Promise<Findings> {
  const engine = engineOf(naming.type);
  const position = pipeline.destinations.indexOf(destination);
  const findings: Findings = { passed: [], problems: [] };
  const targets = engine.stores ? indexTargets(entries, destination, naming).targets : [];
  const groups = groupByReferences(engine, targets);
  for (const target of targets) {
    const { plan, existing } = await planIndex(engine, target, (name) => writer.inspect(name));
    const state = existing ? `holds ${countOf(existing.documents, 'document')}` : 'does not exist yet';
    const owner = store && (await findIndexOwner(store.db, { address: writer.address, indexName: target.name }));
    const isOurs = owner?.name === pipeline.name;
    const group = groups.find((members) => members.includes(target))!;
    const referrers = (existing && (await writer.referrers?.(target.name))) ?? [];
    const outsiders = differenceBy(referrers, group, ({ name }) => name);
    const refusal =
      referenceRefusal(destination, target.name, outsiders) ??
      refusalUnder(owner, isOurs, destination, { label: target.name, existing });
    const mayBeOurs = !store && refusal?.key === 'adopt';
    const caveats = mayBeOurs ? ['A full run replaces them only if this pipeline wrote them, or adopt is set.'] : [];
    findings.passed.push([`The index ${target.name} ${state}.`, ...caveats, ...plan.notes].join(' '));
    const path = ['destinations', position];
    const problems = [
      ...planProblems(plan, pipeline, position),
      ...(await failureAt(path, () => revealSecrets(plan.mapping, secretsOf(store)))),
      ...(refusal && !mayBeOurs
        ? [errorAt([...path, refusal.key], refusal.code, refusal.message, refusal.remedy)]
        : mappingProblems(engine, plan, existing, path)),
    ];
    findings.problems.push(...problems);
    const isSealed = secretsIn(plan.mapping).some(({ value }) => typeof value === 'object' && 'sealed' in value);
    if (hasErrors(problems) || (isSealed && !store)) continue;
    const index = { pipelineId: owner?.id ?? '', address: writer.address, indexName: target.name };
    const written = store && isOurs ? (await currentGeneration(store.db, index))?.plan.mapping : undefined;
    findings.problems.push(...(await tryMapping(writer, plan, { written, isKnown: store !== undefined }, path)));
  }
  return findings;
}

/** Without the app's database, whether a secret is stored is left open. */
function secretsOf(store: Store | undefined): SecretSources {
  return { env: process.env, unseal: async (id) => (store ? unsealOption(store, id) : '') };
}

/** Makes a test index as a load would make its own, since only the engine knows which analyzers and settings it has. */
async function tryMapping(
  writer: Writer,
  plan: IndexPlan,
  { written, isKnown }: { written?: JsonObject; isKnown: boolean },
  path: Path,
): Promise<Problem[]> {
  const { schemaMode, dataMode } = { ...DESTINATION_DEFAULTS, ...plan.destination };
  const name = scratchName();
  try {
    // Carried over for a load in place too, since the mapping may use an analyzer that only the existing index has.
    const warnings = await writer.createStaging(plan, name, schemaMode === 'recreate' ? undefined : { written });
    return dataMode === 'swap'
      ? warnings.map((warning) => warningAt(path, 'not_carried_over', `${plan.name}: ${warning}`))
      : [];
  } catch (error) {
    if (!(error instanceof IndexloomError)) throw error;
    const { code, message, remedy } = error.report;
    // A key that cannot be read back stops only a swap, and only if an earlier mapping did not set it.
    const mayLoad = code === 'hidden_setting' && (dataMode !== 'swap' || !isKnown);
    if (!isFinal(error) || code === 'task_timeout' || mayLoad)
      return [warningAt(path, 'mapping_untried', `The mapping of ${plan.name} could not be tried. ${message}`)];
    return [errorAt(path, code, `The mapping of ${plan.name} is refused. ${message}`, remedy)];
  } finally {
    await writer.drop(name).catch(() => undefined);
  }
}

function mappingProblems(
  engine: EngineDefinition,
  plan: IndexPlan,
  existing: ExistingIndex | undefined,
  path: Path,
): Problem[] {
  const { schemaMode, dataMode } = { ...DESTINATION_DEFAULTS, ...plan.destination };
  if (!existing || dataMode === 'swap' || schemaMode === 'recreate') return [];
  const remedy = 'Build it again with "dataMode: swap" or "schemaMode: recreate".';
  return engine
    .diff(plan.mapping, existing.mapping)
    .filter(({ compatible }) => !compatible)
    .map((difference) => {
      const message = `The index ${plan.name} has ${difference.path} as ${difference.existing}, not ${difference.derived}`;
      return errorAt(path, 'incompatible_mapping', message, remedy);
    });
}
