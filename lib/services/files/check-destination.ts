import { openWriter } from '@/lib/destinations/open-writer';
import { revealSecrets } from '@/lib/destinations/with-secrets';
import type { Writer } from '@/lib/destinations/writer';
import { resolveConnection } from '@/lib/model/connections/resolve';
import { DESTINATION_DEFAULTS, type Destination } from '@/lib/model/definition/destination';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { enabledEntries } from '@/lib/model/definition/variants';
import type { EngineDefinition, ExistingIndex, IndexPlan, MappedEntry } from '@/lib/model/engines/definition';
import { planProblems } from '@/lib/model/engines/destination-problems';
import { engineOf } from '@/lib/model/engines/engine-of';
import { indexTargets, type Naming } from '@/lib/model/engines/index-targets';
import { refusalUnder } from '@/lib/model/engines/load-refusal';
import type { Path, Problem } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { errorAt } from '@/lib/model/problem';
import { findIndexOwner } from '@/lib/store/generations/index-owners';
import { unsealOption } from '@/lib/store/pipelines/option-secrets';
import type { Store } from '@/lib/store/store';
import { planIndex } from '@/lib/sync/plan';
import { failureAt } from './check-source';
import { engineConnection, namingOf, type Connections } from './connections';

export interface Findings {
  /** What was found in order, in words. */
  passed: string[];
  problems: Problem[];
}

/**
 * Tests the connection, then sets each planned index beside what the engine holds. It changes no index.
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
    resolveConnection(name, engineConnection(destination, connections), process.env),
    destination,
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
  // Without the app's database, whether a secret is stored is left open too.
  const secrets = { env: process.env, unseal: async (id: string) => (store ? unsealOption(store, id) : '') };
  for (const target of engine.stores ? indexTargets(entries, destination, naming).targets : []) {
    const { plan, existing } = await planIndex(engine, target, (name) => writer.inspect(name));
    const state = existing ? `holds ${countOf(existing.documents, 'document')}` : 'does not exist yet';
    const owner = store && (await findIndexOwner(store.db, { address: writer.address, indexName: target.name }));
    const refusal = refusalUnder(owner, owner?.name === pipeline.name, destination, { label: target.name, existing });
    const mayBeOurs = !store && refusal?.key === 'adopt';
    const caveats = mayBeOurs ? ['A full run replaces them only if this pipeline wrote them, or adopt is set.'] : [];
    findings.passed.push([`The index ${target.name} ${state}.`, ...caveats, ...plan.notes].join(' '));
    const path = ['destinations', position];
    findings.problems.push(
      ...planProblems(plan, pipeline, position),
      ...(await failureAt(path, () => revealSecrets(plan.mapping, secrets))),
      ...(refusal && !mayBeOurs
        ? [errorAt([...path, refusal.key], refusal.code, refusal.message, refusal.remedy)]
        : mappingProblems(engine, plan, existing, path)),
    );
  }
  return findings;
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
