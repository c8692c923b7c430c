import type { Path, Problem } from '@/lib/model/errors';
import { warningAt } from '@/lib/model/problem';
import { joinsOfUse, type Use } from '../bind/uses';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';
import { backwards, columnsOf, describePair, hasList, keyOf, type Join } from '../compile/join';
import { familyOf } from '../compile/operand';
import { quoteName, quoteTable, tableLabel } from '../quote';

/** The statement that adds a missing index, without blocking writes where Postgres can. Views take none. */
export function createIndexSql(table: SourceTable, columns: string[]): string | undefined {
  return indexSql(table, `(${columns.map(quoteName).join(', ')})`);
}

function indexSql(table: SourceTable, definition: string): string | undefined {
  if (table.kind === 'view' || table.kind === 'foreign') return undefined;
  const concurrently = table.kind === 'partitioned' ? '' : ' CONCURRENTLY';
  return `CREATE INDEX${concurrently} ON ${quoteTable(table)} ${definition};`;
}

/** Joins that work, but slowly, or not as they were meant. */
export function joinProblems(bound: BoundEntry, use: Use & { kind: 'join' }): Problem[] {
  return joinsOfUse(bound, use).flatMap(({ join, matching, path }) => {
    const place = [...path, 'match'];
    const forwards = use.followed ? [] : indexProblems(join, place, `every batch reads all of ${tableLabel(join.far)}`);
    // The way back is judged where it goes through a list or a tree, which a foreign key's index never serves.
    const judged = (hasList(join, 'near') || matching === use.hop.repeat) && join.near.kind !== 'view';
    const scan = `following a change in ${tableLabel(join.far)} reads all of ${tableLabel(join.near)}`;
    return [
      ...pathlessProblems(join, place),
      ...forwards,
      ...(judged ? indexProblems(backwards(join), place, scan) : []),
    ];
  });
}

function indexProblems(join: Join, path: Path, effect: string): Problem[] {
  if (join.indexed !== 'no') return [];
  const list = join.pairs.find(({ far, indexable }) => far.kind !== 'value' && indexable)?.far;
  const unlike = list ? undefined : join.pairs.find(({ indexable }) => !indexable);
  if (unlike?.far.kind === 'json') {
    const message = `No index can search "${unlike.far.column}" for this path, so ${effect}`;
    return [warningAt(path, 'join_types_differ', message, 'GIN serves a jsonb column, and a path with no positions.')];
  }
  if (unlike) {
    const message = `${describePair(join, unlike)}: no index can compare them, so ${effect}`;
    return [warningAt(path, 'join_types_differ', message, 'Join on columns of one type.')];
  }
  const columns = columnsOf(join, 'far');
  const [lack, sql] = list
    ? [
        `No GIN index covers "${list.column}"`,
        indexSql(join.far, `USING gin (${quoteName(list.column)}${list.kind === 'json' ? ' jsonb_path_ops' : ''})`),
      ]
    : [`No index starts with (${columns.join(', ')})`, createIndexSql(join.far, columns)];
  const remedy = sql ? 'Create the index.' : 'Index those columns in the tables under it.';
  return [{ ...warningAt(path, 'join_index_missing', `${lack}, so ${effect}`, remedy), sql }];
}

/** JSON with no path is compared whole, as text, which is seldom what was meant. */
function pathlessProblems(join: Join, path: Path): Problem[] {
  return join.pairs.flatMap(({ near, far }) => {
    const [json, other] = [[join.near, near] as const, [join.far, far] as const].filter(
      ([table, end]) => familyOf(keyOf(table, end).type) === 'json',
    );
    if (!json || other) return [];
    const { column } = json[1];
    const remedy = `Say where its key lies with "matchPath: { ${column}: [id] }", or with [] if it is a key or an array of keys.`;
    return [warningAt(path, 'join_path_missing', `"${column}" is JSON, and is compared whole`, remedy)];
  });
}
