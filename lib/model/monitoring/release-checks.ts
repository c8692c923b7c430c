import { sumBy } from 'es-toolkit';
import { countOf } from '../format';
import { describeFailures } from '../runs/release';
import type { HealthFacts, Judgement } from './health';

/** Whether the newest version has been tried, and a gate or a user has kept it from serving. */
export function isKeptBack({ held, indexes, version }: HealthFacts): boolean {
  return (
    held.some(({ verdict }) => verdict?.version === version) ||
    indexes.some(({ declined }) => declined?.version === version)
  );
}

export function releaseCheck({ held: [held, ...others], indexes, version }: HealthFacts): Judgement | undefined {
  if (held) {
    const more = others.length > 0 ? ` (and ${countOf(others.length, 'other')})` : '';
    const message = `Version ${held.version} of ${held.indexName} in ${held.destination}${more} is held. ${held.verdict?.holds[0]?.message}`;
    return { status: 'warning', message, fix: { action: 'release' }, at: held.verdict?.at };
  }
  const index = indexes.find(({ declined }) => declined?.version === version);
  if (!index) return undefined;
  return {
    status: 'warning',
    message: `Version ${version} does not serve ${index.name} in ${index.destination}. ${index.declined!.reason}`,
    remedy: 'Save a version that mends it, or restore the one that serves.',
  };
}

export function searchCheck({ indexes }: HealthFacts): Judgement | undefined {
  const tested = indexes.flatMap(({ tests, ...index }) => (tests?.results.length ? { ...index, ...tests } : []));
  for (const { results, at, ...index } of tested) {
    const failures = describeFailures(results);
    if (!failures) continue;
    const message = `${index.name} in ${index.destination}: ${failures}`;
    return { status: 'failing', message, fix: { action: 'tests' }, at };
  }
  const count = sumBy(tested, ({ results }) => results.length);
  const [at] = tested.map((run) => run.at).sort();
  return at
    ? { status: 'ok', message: `${countOf(count, 'search test passes', 'search tests pass')}.`, at }
    : undefined;
}
