import { attempt, uniqBy } from 'es-toolkit';
import type { ConnectionType } from '../connections/connection';
import type { Pipeline } from '../definition/pipeline';
import { destinationProblems } from '../engines/destination-problems';
import { toReport, type Problem } from '../errors';
import { describeSchedule, nextTicks, scheduleInputSchema } from '../monitoring/schedule';
import { errorAt, formatPath, under, warningAt } from '../problem';
import { repeats } from './repeats';
import { validateEntries } from './validate-entries';
import { validateForDatabase, validateForIndexSource } from './validate-source';

/** By connection name. The rules that need a type are skipped for a connection that is not listed. */
export type ConnectionTypes = ReadonlyMap<string, ConnectionType>;

export const UNPLANNABLE = ['too_many_fields', 'too_deep', 'too_many_variants'];

/** Every rule that needs no server and that the schema does not hold. Paths start at the pipeline. */
export function validatePipeline(pipeline: Pipeline, types: ConnectionTypes = new Map()): Problem[] {
  const problems = [
    ...validateConnections(pipeline, types),
    ...validateSchedules(pipeline),
    ...validateEntries(pipeline.indexes),
  ];
  if (pipeline.indexes.every(({ enabled }) => enabled === false)) {
    problems.push(warningAt(['indexes'], 'nothing_enabled', 'Every index is disabled, so a run has nothing to do'));
  }
  if (problems.some(({ code }) => UNPLANNABLE.includes(code))) return problems;
  // Where a rule has already faulted a place, an engine would only say the same in other words.
  const faulted = new Set(problems.filter(({ severity }) => severity === 'error').map(({ path }) => formatPath(path)));
  const planned = engineProblems(pipeline, types).filter(({ path }) => !faulted.has(formatPath(path)));
  return [...problems, ...uniqBy(planned, ({ path, message }) => formatPath(path) + message)];
}

/** A prefix that is a reference is not read here; the source's name stands in for it. */
function engineProblems(pipeline: Pipeline, types: ConnectionTypes): Problem[] {
  return pipeline.destinations.flatMap(({ connection, indexPrefix }, position) => {
    const type = types.get(connection);
    if (!type || type === 'postgres') return [];
    const prefix = (typeof indexPrefix === 'string' && indexPrefix.trim()) || pipeline.source;
    return destinationProblems(pipeline, position, { type, prefix });
  });
}

function* validateConnections({ source, destinations, indexes }: Pipeline, types: ConnectionTypes): Generator<Problem> {
  const sourceType = types.get(source);
  if (sourceType === 'stdout') {
    const message = `The source "${source}" is a stdout connection; a source must be postgres or a search engine`;
    yield errorAt(['source'], 'wrong_connection_type', message);
  } else if (sourceType) {
    for (const [at, entry] of indexes.entries()) {
      const problems =
        sourceType === 'postgres' ? validateForDatabase(entry) : validateForIndexSource(entry, sourceType);
      yield* under(['indexes', at], [...problems]);
    }
  }
  for (const [position, { connection }] of destinations.entries()) {
    if (types.get(connection) !== 'postgres') continue;
    const message = `The destination "${connection}" is a postgres connection; a destination must be a search engine or stdout`;
    yield errorAt(['destinations', position, 'connection'], 'wrong_connection_type', message);
  }
  for (const [name, position] of repeats(destinations.map(({ connection }) => connection))) {
    const remedy = 'To write to one server twice, give it a second connection.';
    const path = ['destinations', position, 'connection'];
    yield errorAt(path, 'duplicate_destination', `"${name}" is a destination twice`, remedy);
  }
}

function* validateSchedules({ schedules = [] }: Pipeline): Generator<Problem> {
  const inputs = schedules.map((schedule) => scheduleInputSchema.parse(schedule));
  for (const [at, input] of inputs.entries()) {
    const [error] = attempt(() => nextTicks(input, new Date(), 1));
    if (!error) continue;
    const { code, message, remedy } = toReport(error);
    yield errorAt(['schedules', at, code === 'invalid_cron' ? 'cron' : 'timeZone'], code, message, remedy);
  }
  for (const [text, at] of repeats(inputs.map((input) => describeSchedule({ ...input, enabled: true }))))
    yield errorAt(['schedules', at], 'duplicate_schedule', `The schedule ${text} is listed twice`);
}
