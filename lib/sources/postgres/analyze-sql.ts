import type { ColumnRef, FuncCall, Node, ParseResult } from 'libpg-query';
import { IndexloomError } from '@/lib/model/errors';

export interface SqlAnalysis {
  /** Every name that may be a column. `*` or the table's own name stands for the whole row. */
  columns: string[];
  readsOtherTables: boolean;
  /** Its value can change while the row does not: it reads the clock, the session or a random number. */
  volatile: boolean;
}

/** What a read-only transaction lets through: signals, locks, files, other servers, and SQL passed as text. */
const SIDE_EFFECTS = new RegExp(
  '^(pg_(terminate|cancel|reload|rotate|promote|switch|notify|read|ls|file|create|drop|copy|logical|replication|log|' +
    'backup|start_backup|stop_backup|wal_replay|advisory|try_advisory|import|export|prewarm|sync|stat_file|' +
    'stat_reset|stat_statements_reset|current_xact_id)(_\\w+)?|txid_current|set_config|setseed|nextval|setval|' +
    'dblink\\w*|lo_(import|export|create?|unlink|put|from_bytea)|lowrite|(query|cursor)_to_xml\\w*|ts_stat|' +
    'ts_rewrite|crosstab\\d?|connectby|http(_get|_post|_put|_patch|_delete|_head)?|brin_\\w*summarize\\w*|' +
    'gin_clean_pending_list)$',
);

const VOLATILE =
  /^(now|(clock|statement|transaction)_timestamp|timeofday|random\w*|gen_random_\w+|uuid_generate_v[14]\w*|uuidv\d|current_setting)$/;
/** Text that Postgres reads as a time on the clock. */
export const CLOCK_WORDS = /^\s*(now|today|tomorrow|yesterday)\s*$/i;

/** A user's expression as it stands inside a query. Only for text that `analyzeSql` has passed. */
export function embedSql(text: string): string {
  const expression = withoutTerminator(text);
  return expression.includes('--') ? `(${expression}\n)` : `(${expression})`;
}

/** Throws `invalid_sql` unless the text is exactly one expression, with no side effects that can be seen. */
export async function analyzeSql(text: string): Promise<SqlAnalysis> {
  if (text.includes('\0')) throw refusal('SQL cannot hold a NUL character.');
  // The first form refuses text that closes a parenthesis it did not open; the second, any clause or statement after it.
  await parseOne(`select where ${withoutTerminator(text)}`);
  const tree = await parseOne(`select ${embedSql(text)}`);

  const columns = new Set<string>();
  const analysis = { readsOtherTables: false, volatile: false };
  for (const [kind, node] of nodesOf(tree)) {
    if (kind === 'ParamRef') throw refusal('An expression cannot have parameters such as $1.');
    if (/^(LockingClause|intoClause|(Insert|Update|Delete|Merge)Stmt)$/.test(kind)) {
      throw refusal('An expression may only read, and may not lock rows.');
    }
    // `(x).name` and `x.name` can call a function too.
    if (kind === 'indirection') namesOf(node as Node[]).forEach(assertHarmless);
    if (kind === 'ColumnRef') {
      const names = namesOf((node as ColumnRef).fields);
      names.slice(1).forEach(assertHarmless);
      columns.add(names.at(-1)!);
    }
    if (kind === 'FuncCall') {
      const { funcname, args = [] } = node as FuncCall;
      const name = namesOf(funcname).at(-1)!;
      assertHarmless(name);
      analysis.volatile ||= VOLATILE.test(name) || (name === 'age' && args.length === 1);
    }
    analysis.volatile ||= kind === 'SQLValueFunction' || (kind === 'TypeCast' && castsClockWord(node));
    analysis.readsOtherTables ||= kind === 'RangeVar';
  }
  return { columns: [...columns], ...analysis };
}

async function parseOne(statement: string): Promise<ParseResult> {
  // The parser takes 20 MB, and most pipelines have no SQL of their own.
  const { parse } = await import('libpg-query');
  const tree = await parse(statement).catch((error: Error) => {
    throw refusal(`This is not one SQL expression: ${error.message}.`);
  });
  if (tree.stmts?.length !== 1) throw refusal('This is not one SQL expression: it holds a second statement.');
  return tree;
}

function* nodesOf(tree: object): Generator<[string, object]> {
  const waiting = [tree];
  for (const parent of waiting) {
    for (const [kind, node] of Object.entries(parent)) {
      if (typeof node !== 'object' || node === null) continue;
      yield [kind, node];
      waiting.push(node);
    }
  }
}

function namesOf(nodes: Node[] = []): string[] {
  return nodes.map((node) => ('String' in node ? (node.String.sval ?? '') : '*'));
}

function castsClockWord({ arg }: { arg?: Node }): boolean {
  return arg !== undefined && 'A_Const' in arg && CLOCK_WORDS.test(arg.A_Const.sval?.sval ?? '');
}

function assertHarmless(name: string): void {
  if (SIDE_EFFECTS.test(name)) throw refusal(`${name}() has side effects, so an expression cannot call it.`);
}

function withoutTerminator(text: string): string {
  return text.trim().replace(/;$/, '');
}

function refusal(message: string): IndexloomError {
  return new IndexloomError('invalid_sql', message, {
    remedy: 'Write one expression over the columns of the row, such as price * 1.2. A subquery needs parentheses.',
  });
}
