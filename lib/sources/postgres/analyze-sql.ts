import { pick } from 'es-toolkit';
import type { A_Expr, ColumnRef, FuncCall, Node, ParseResult, RangeVar } from 'libpg-query';
import { IndexloomError } from '@/lib/model/errors';

export interface SqlAnalysis {
  /** Every name that may be a column. `*` or the table's own name stands for the whole row. */
  columns: string[];
  readsOtherTables: boolean;
  /** What its FROM lists name, as it is written. The name of a WITH query may be among them. */
  tables: { schema?: string; table: string }[];
  /** Its value can change while the row does not: it reads the session, a random number, or the clock but for `clocks`. */
  volatile: boolean;
  /** The columns that it compares directly with the clock, as `expires_at > now()` does. */
  clocks: ClockComparison[];
  /** The functions that it calls, without their schemas. */
  functions: string[];
}

export interface ClockComparison {
  column: string;
  /** The time that it is compared with, as one of `CLOCK_WORDS`. */
  word: string;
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
  const analysis = {
    tables: [] as SqlAnalysis['tables'],
    volatile: false,
    clocks: [] as ClockComparison[],
    functions: [] as string[],
  };
  const compared = new Set<object>();
  for (const [kind, node] of nodesOf(tree)) {
    const comparison = kind === 'A_Expr' && clockComparison(node);
    if (comparison) {
      analysis.clocks.push(pick(comparison, ['column', 'word']));
      compared.add(comparison.clock);
    }
    if (compared.has(node)) continue;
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
      analysis.functions.push(name);
      analysis.volatile ||= VOLATILE.test(name) || (name === 'age' && args.length === 1);
    }
    analysis.volatile ||= kind === 'SQLValueFunction' || (kind === 'TypeCast' && castsClockWord(node));
    if (kind === 'RangeVar') {
      const { schemaname, relname = '' } = node as RangeVar;
      analysis.tables.push({ schema: schemaname, table: relname });
    }
  }
  return { columns: [...columns], readsOtherTables: analysis.tables.length > 0, ...analysis };
}

/** The same for one SELECT. */
export async function analyzeQuery(text: string): Promise<SqlAnalysis> {
  try {
    const [statement] = (await parseOne(text.replaceAll('\0', ' '))).stmts!;
    if (!statement?.stmt || !('SelectStmt' in statement.stmt)) throw refusal('This is not one SQL expression.');
    return await analyzeSql(embedSql(text));
  } catch (error) {
    if (!(error instanceof IndexloomError)) throw error;
    const message = error.message.replace('SQL expression', 'SELECT').replace(/(a)n expression/i, '$1 query');
    throw new IndexloomError('invalid_sql', message, { remedy: 'Write one SELECT that only reads.' });
  }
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

function clockComparison({ name, lexpr, rexpr }: A_Expr): (ClockComparison & { clock: object }) | undefined {
  if (!/^[<>]=?$/.test(namesOf(name).join())) return undefined;
  const [column, other] = lexpr && 'ColumnRef' in lexpr ? [lexpr, rexpr] : [rexpr, lexpr];
  if (!column || !other || !('ColumnRef' in column)) return undefined;
  const found = { column: namesOf(column.ColumnRef.fields).at(-1)! };
  if ('FuncCall' in other && namesOf(other.FuncCall.funcname).join() === 'now')
    return { ...found, word: 'now', clock: other.FuncCall };
  if (!('SQLValueFunction' in other)) return undefined;
  const clock = other.SQLValueFunction;
  if (clock.op === 'SVFOP_CURRENT_DATE') return { ...found, word: 'today', clock };
  return /^SVFOP_(CURRENT_|LOCAL)TIMESTAMP$/.test(clock.op ?? '') ? { ...found, word: 'now', clock } : undefined;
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
