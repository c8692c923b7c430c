// One step along a join, in either direction. It starts from links: rows whose `j$0`, `j$1` and so on hold the keys
// to look for, beside whatever they carry along.
import { compareColumns } from '../join-condition';
import { fromTable, quoteName } from '../quote';
import { hasList, itemsSql, keyOf, keysOf, type Join } from './join';

/**
 * `probe` looks each link up in a lateral subquery, which `offset 0` keeps as it is. `hash` is a full join, which
 * Postgres can only hash or merge. `planned` leaves the choice to the planner.
 */
export type Read = 'probe' | 'hash' | 'planned';

/** A column of a step's rows. */
export type Output = [name: string, sql: string];

export interface Step {
  join: Join;
  read: Read;
  /** The columns of the links that each row keeps. They come first. */
  carried: string[];
  outputs: Output[];
  conditions: string[];
  /** An output is an expression, which must not run on rows that are not reached. */
  computed?: boolean;
  /** Adds `_numbered$`, by which the rows of a table with no key are told apart. Not for a probe. */
  numbered?: boolean;
}

export function where(conditions: string[]): string {
  return conditions.length > 0 ? ` where ${conditions.join(' and ')}` : '';
}

export function outputsSql(outputs: Output[]): string[] {
  return outputs.map(([name, sql]) => `${sql} as ${name}`);
}

export function linkNames({ pairs }: Join, prefix = 'j$'): string[] {
  return pairs.map((_, at) => `${prefix}${at}`);
}

/** What a nearer row must give for `linksSql`. */
export function knownOutputs({ pairs }: Join, prefix = 'j$'): Output[] {
  return pairs.map(({ known }, at) => [`${prefix}${at}`, known]);
}

/** The columns that hold a key's position in the nearer row's array. */
export function placeNames({ pairs }: Join, prefix: string): string[] {
  return pairs.flatMap(({ near }, at) => (near.kind === 'value' ? [] : [`${prefix}${at}`]));
}

/** One link for each key of rows that have `knownOutputs`. With `places`, the links also have `placeNames`. */
export function linksSql(rows: string, join: Join, carried: string[], places?: string): string {
  if (!hasList(join, 'near')) return rows;
  const [from, columns] = [[`(${rows}) _near$`], [...carried]];
  for (const [at, { near, convert }] of join.pairs.entries()) {
    if (near.kind === 'value') {
      columns.push(`j$${at}`);
      continue;
    }
    from.push(itemsSql({ ...keysOf(join.near, near), sql: `_near$.j$${at}` }, `_item$${at}`));
    columns.push(`${convert(`_item$${at}.key$`)} as j$${at}`);
    if (places) columns.push(`_item$${at}.place$ as ${places}${at}`);
  }
  return `select ${columns.join(', ')} from ${from.join(', ')}`;
}

/** Up to this length, looking back through an array for each item costs less than sorting all the links. */
const SHORT_ARRAY = 64;

/**
 * The same with each of a row's keys once, at its first position, and with no sort. Only for a join on one array whose
 * items are compared as they are.
 */
export function distinctLinksSql(rows: string, join: Join, carried: string[], places: string): string | undefined {
  const [pair, ...others] = join.pairs;
  if (pair?.near.kind !== 'array' || others.length > 0) return undefined;
  if (!compareColumns(keyOf(join.near, pair.near), keyOf(join.far, pair.far)).alike) return undefined;
  const items = itemsSql({ ...keysOf(join.near, pair.near), sql: 'j$0' }, '_item$');
  const short = `cardinality(j$0) <= ${SHORT_ARRAY} and array_ndims(j$0) = 1 and array_lower(j$0, 1) = 1`;
  const list = `case when ${short} then j$0 else array(select key$ from ${items} group by key$ order by min(place$)) end`;
  const lists = `select ${[...carried, `${list} as list$`].join(', ')} from (${rows}) _near$ offset 0`;
  const spread = [...carried, 'list$', 'unnest(list$) as key$', 'generate_series(1, cardinality(list$)) as place$'];
  return (
    `select ${[...carried, `${pair.convert('key$')} as j$0`, `place$ as ${places}0`].join(', ')}` +
    ` from (select ${spread.join(', ')} from (${lists}) _lists$) _items$` +
    ` where case when cardinality(list$) > ${SHORT_ARRAY} then place$ else array_position(list$, key$) end = place$`
  );
}

/** The farther table, with one row for each key of its rows. */
export function farSql({ far, pairs }: Join, numbered = false): string {
  const readable = far.columns.flatMap(({ name, readable }) => (readable ? quoteName(name) : []));
  const table = numbered
    ? `(select ${readable.join(', ')}, row_number() over () as _numbered$ from ${fromTable(far)}) ${quoteName(far.table)}`
    : fromTable(far);
  const items = pairs.flatMap(({ farItems }) => farItems ?? []);
  return items.length > 0 ? `(${[table, ...items].join(' cross join ')})` : table;
}

/** The rows that the links reach. Unless it probes, a row comes once for each time that it holds the key. */
export function stepSql(links: string, step: Step): string {
  if (step.read === 'probe') return probeSql(links, step, (scan) => `${scan} offset 0`);
  const { join, read, carried, conditions, computed, numbered } = step;
  const equalities = join.pairs.map(({ sought }, at) => `${sought} = _link$.j$${at}`);
  const joined = `(${links}) _link$\n  ${read === 'hash' ? 'full join' : 'join'} ${farSql(join, numbered)} on ${equalities.join(' and ')}`;
  // A plain "is not null" would let the planner turn the full join back into one that it may loop over.
  const matched = read === 'hash' ? ` where num_nulls(_link$.j$0, ${join.pairs[0]!.sought}) = 0` : '';
  const outputs = outputsSql(step.outputs);
  if (conditions.length === 0 && !computed)
    return `select ${[...carried, ...outputs].join(', ')} from ${joined}${matched}`;
  // Expressions run only on matched rows, so that an error in one row cannot fail documents that it is no part of.
  const row = `select ${outputs.join(', ')}${where([equalities[0]!, ...conditions])} offset 0`;
  return `select ${[...carried, '_row.*'].join(', ')} from ${joined},\n  lateral (${row}) _row${matched}`;
}

export function probeSql(
  links: string,
  { join, carried, outputs, conditions }: Step,
  close: (scan: string) => string,
): string {
  const found = join.pairs.map(({ search }, at) => search(`_link$.j$${at}`));
  const scan = `select ${outputsSql(outputs).join(', ')}\n    from ${fromTable(join.far)}${where([...found, ...conditions])}`;
  return `select ${[...carried, '_row.*'].join(', ')} from (${links}) _link$,\n  lateral (${close(scan)}) _row`;
}

/** The links onwards from the rows of `_walk$`, which hold `knownOutputs(again, 'r$')`. */
export function onwardSql(again: Join, carried: string[], conditions: string[] = []): string {
  const known = again.pairs.map((_, at) => `r$${at} as j$${at}`);
  return linksSql(`select ${[...carried, ...known].join(', ')} from _walk$${where(conditions)}`, again, carried);
}

/**
 * The distinct outputs of the rows that a step reaches, and of all that `again` leads to from those, however far.
 * A cycle brings nothing new, and so ends it.
 */
export function closureSql(links: string, first: Step, again: Join): string {
  const outputs = [...first.outputs, ...knownOutputs(again, 'r$')];
  const onward: Step = { ...first, join: again, outputs, read: again.indexed === 'yes' ? 'probe' : 'planned' };
  const steps = [stepSql(links, { ...first, outputs }), stepSql(onwardSql(again, []), onward)];
  return `with recursive _walk$ as (${steps.join('\n  union ')})\n  select * from _walk$`;
}
