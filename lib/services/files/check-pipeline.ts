import { uniqBy } from 'es-toolkit';
import { openWriter } from '@/lib/destinations/open-writer';
import type { Destination } from '@/lib/model/definition/destination';
import { entryName, type Pipeline } from '@/lib/model/definition/pipeline';
import { storedShapes } from '@/lib/model/definition/routing';
import { leavesOf } from '@/lib/model/definition/shape';
import { enabledEntries, writtenAt } from '@/lib/model/definition/variants';
import { indexName } from '@/lib/model/engines/index-targets';
import type { Problem } from '@/lib/model/errors';
import { countOf } from '@/lib/model/format';
import { formatPath, hasErrors } from '@/lib/model/problem';
import { UNPLANNABLE } from '@/lib/model/validation/validate-pipeline';
import { assertNotWritten, type Feed } from '@/lib/sources/feed';
import type { Store } from '@/lib/store/store';
import { requireRole, type Context } from '../context';
import { assertMayReference } from '../pipelines/assert-may-reference';
import { checkDestination, type Findings } from './check-destination';
import { checkSource, failureAt, type SourceFindings } from './check-source';
import { connectionNames, namingOf, resolveEngine, validateWith, type Connections } from './connections';
import { storedConnections } from './stored-connections';
import { closing, usingSourceOf } from './using-source';

/** Everything short of a run: the rules, each entry against the source, and each destination. */
export async function checkPipeline(pipeline: Pipeline, connections: Connections, store?: Store): Promise<Findings> {
  let found: SourceFindings = { entries: enabledEntries(pipeline, process.env), feeds: [], problems: [] };
  const sourceFailure = await failureAt(['source'], async () => {
    found = await usingSourceOf(pipeline, connections, 'check', (source) =>
      checkSource(source, pipeline, { scan: true }),
    );
  });
  const passed =
    sourceFailure.length > 0 ? [] : [`Source "${pipeline.source}": readable`, ...soundEntries(pipeline, found)];
  const problems = [...validateWith(pipeline, connections), ...sourceFailure, ...found.problems];
  for (const [position, destination] of pipeline.destinations.entries()) {
    const failure = await failureAt(['destinations', position], async () => {
      await assertReadsOthers(found.feeds, pipeline, destination, connections);
      const findings = await checkDestination(pipeline, destination, connections, store, found.entries);
      passed.push(...findings.passed);
      problems.push(...findings.problems);
    });
    problems.push(...failure);
  }
  return { passed, problems: distinct(problems) };
}

/** Quick enough to follow each edit of an unsaved definition: it scans no table and asks no engine. */
export async function checkStoredPipeline(
  context: Context,
  pipeline: Pipeline,
  { index }: { index?: string } = {},
): Promise<Problem[]> {
  requireRole(context, 'editor');
  await assertMayReference(context, { ...pipeline, destinations: [] });
  const connections = await storedConnections(context.store, connectionNames(pipeline));
  const offline = validateWith(pipeline, connections);
  const unbindable = [...UNPLANNABLE, 'unknown_variable'];
  if (offline.some(({ code, path }) => path[0] === 'source' || unbindable.includes(code))) return offline;
  const { problems } = await usingSourceOf(pipeline, connections, 'check', (source) =>
    checkSource(source, pipeline, { index, scan: false }),
  );
  return distinct([...offline, ...problems]);
}

async function assertReadsOthers(
  feeds: Feed[],
  pipeline: Pipeline,
  destination: Destination,
  connections: Connections,
): Promise<void> {
  if (!feeds.some(({ index }) => index)) return;
  const connection = resolveEngine(destination, connections);
  const naming = namingOf(pipeline, destination, connections);
  await closing(openWriter(connection), async ({ address }) => {
    for (const feed of feeds) assertNotWritten(feed, address, [indexName(feed.entry, naming)]);
  });
}

function soundEntries(pipeline: Pipeline, { entries, problems }: SourceFindings): string[] {
  return entries.flatMap((entry) => {
    const position = writtenAt(pipeline, entryName(entry));
    if (hasErrors(problems.filter(({ path }) => path[1] === position))) return [];
    const fields = countOf(leavesOf(storedShapes(entry)).length, 'field');
    return [
      `Index "${entryName(entry)}": ${fields}, ${entry.key?.length ? `keyed by ${entry.key.join(', ')}` : 'no key'}`,
    ];
  });
}

function distinct(problems: Problem[]): Problem[] {
  return uniqBy(problems, ({ path, message }) => `${formatPath(path)} ${message}`);
}
