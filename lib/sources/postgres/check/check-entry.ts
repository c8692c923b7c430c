import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import { toReport, type Problem } from '@/lib/model/errors';
import { errorAt, hasErrors } from '@/lib/model/problem';
import { policiesBehindFunctions } from '../bind/row-security';
import { usesOf } from '../bind/uses';
import { compiledQuery } from '../build/build-documents';
import type { BoundEntry } from '../catalog/bound-entry';
import type { Database } from '../connection/database';
import { fieldProblems } from './field-problems';
import { joinProblems } from './join-problems';
import { rootProblems } from './root-problems';
import { unfollowedProblems } from './unfollowed';

/** Everything that the database has against an entry, the binding's errors included. Paths start at the entry. */
export async function checkEntry(source: Database, bound: BoundEntry): Promise<Problem[]> {
  if (hasErrors(bound.problems)) return bound.problems;
  const refusal = await refusalOf(source, bound);
  if (refusal) return [refusal];
  const uses = [...usesOf(bound.entry)];
  const hidden = await policiesBehindFunctions(source, uses, bound.table);
  if (hidden.length > 0) return hidden;
  const problems = [...bound.problems, ...(await rootProblems(source, bound))];
  for (const use of uses) {
    if (use.kind === 'join') problems.push(...joinProblems(bound, use));
    if (use.kind === 'field') problems.push(...fieldProblems(bound, use));
  }
  return [...problems, ...(await unfollowedProblems(source, bound))];
}

/** Postgres plans the whole query and reads no row, so that what no single field shows is still found before a run. */
async function refusalOf(source: Database, bound: BoundEntry): Promise<Problem | undefined> {
  try {
    await source.read((client) => client.query(`${compiledQuery(bound, PLAIN_ENCODING).sql({})} limit 0`));
    return undefined;
  } catch (error) {
    const { code, message, remedy } = toReport(error);
    if (code === 'row_security') return errorAt([], code, message, remedy);
    if (code !== 'source_query' && code !== 'source_permission') throw error;
    return errorAt([], 'query_refused', message, remedy);
  }
}
