import { secretsLeftOut } from '@/lib/model/definition/all-columns';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { Problem } from '@/lib/model/errors';
import { nearest } from '@/lib/model/file/nearest';
import { errorAt, warningAt } from '@/lib/model/problem';
import { plainName } from '@/lib/model/suggestions/column-names';
import type { SourceTable } from '../catalog/describe-tables';
import { tableLabel } from '../quote';

/** Where `allColumns` could publish what was meant to stay out, and what it left out by itself. */
export function mirrorProblems(written: IndexEntry, table: SourceTable): Problem[] {
  if (!written.allColumns) return [];
  return [...unknownExclusions(written, table), ...secretKeys(written, table), ...leftOut(written, table)];
}

function unknownExclusions({ exclude = [] }: IndexEntry, table: SourceTable): Problem[] {
  const names = table.columns.map(({ name }) => name);
  const others = names.filter((name) => !exclude.includes(name));
  return exclude.flatMap((name, at) => {
    if (names.includes(name)) return [];
    const likely = nearest(name, others);
    const remedy = likely?.close
      ? `Did you mean "${likely.word}"?`
      : 'Correct the spelling, or write its new name if it was renamed. If it was dropped, remove it from "exclude".';
    const message = `${tableLabel(table)} has no column "${name}" to exclude`;
    return [errorAt(['exclude', at], 'exclude_unknown', message, remedy)];
  });
}

/** Leaving a column out of the fields does not keep it out of the ids. A hash that is a key, as a commit's is, is no secret. */
function secretKeys(written: IndexEntry, table: SourceTable): Problem[] {
  if (written.key) return [];
  const key = table.columns.filter(({ name }) => table.primaryKey.includes(name));
  return secretsLeftOut({ ...written, exclude: [] }, key)
    .filter((name) => !/(hash|digest)$/.test(plainName(name)))
    .map((name) => {
      const message = `The primary key "${name}" of ${tableLabel(table)} looks secret, and each document's id would show it`;
      const remedy = `Set "key" to other columns that identify a row, or to [${table.primaryKey.join(', ')}] if it is no secret.`;
      return errorAt(['key'], 'secret_in_id', message, remedy);
    });
}

function leftOut(written: IndexEntry, table: SourceTable): Problem[] {
  const readable = table.columns.filter((column) => column.readable);
  const names = secretsLeftOut(written, readable);
  if (names.length === 0) return [];
  const listed = names.map((name) => `"${name}"`).join(', ');
  const message = `allColumns leaves out ${listed} of ${tableLabel(table)}, which ${names.length > 1 ? 'look' : 'looks'} secret`;
  const remedy = 'Name a column under "fields" to index it, or under "exclude" to confirm that it stays out.';
  return [warningAt(['allColumns'], 'secret_left_out', message, remedy)];
}
