import { toReport, type ErrorReport } from '../errors';
import type { HealthFacts } from './health';

/** The errors that may quote a key, or a server's words about a value. */
const WITHOUT_ROW_DATA = new Map([
  ['document_rejected', 'A document was rejected, and the pipeline is set to stop at the first one.'],
  ['key_not_unique', 'Several rows have the same key.'],
  ['key_is_null', 'A row has a null key.'],
  ['id_not_unique', 'Several rows would have the same id in the engine.'],
  ['value_error', 'A row holds a value from which no document can be built.'],
  ['task_failed', 'A task failed in the engine.'],
  ['engine_refused', 'The engine refused a request.'],
  ['source_query', 'A query on the source failed.'],
  ['internal', 'An unexpected error occurred.'],
]);

export function quotesRowData({ code }: ErrorReport): boolean {
  return WITHOUT_ROW_DATA.has(code);
}

/** An error as it may be shown to viewers and sent to webhooks. */
export function withoutRowData(error: ErrorReport): ErrorReport {
  const message = WITHOUT_ROW_DATA.get(error.code);
  return message ? { code: error.code, message, remedy: 'An editor can read the details on the run.' } : error;
}

export function factsWithoutRowData(facts: HealthFacts): HealthFacts {
  const cleaned = <Failing extends { error: ErrorReport | null }>(item: Failing): Failing => ({
    ...item,
    error: item.error && withoutRowData(item.error),
  });
  return { ...facts, runs: facts.runs.map((run) => ({ ...cleaned(run), targets: run.targets.map(cleaned) })) };
}

/** For a place that viewers read, who may not see keys and values. */
export function publicWords(error: unknown): string {
  return withoutRowData(toReport(error)).message;
}
