import type { RowSecurity } from '@/lib/model/definition/pipeline';
import { quoteText } from '../quote';

/**
 * Everything that changes how Postgres reads or writes a value as text. `lc_monetary` is left alone, because it says
 * how many of a stored amount's digits are fractions.
 */
export const PINNED_SETTINGS: Record<string, string> = {
  TimeZone: 'UTC',
  DateStyle: 'ISO, MDY',
  IntervalStyle: 'postgres',
  extra_float_digits: '1',
  bytea_output: 'hex',
  standard_conforming_strings: 'on',
};

const ABANDONED_MS = 30_000;

/** Queries are short and many: compiling them or starting parallel workers costs more than it saves. */
const PLANNER_SETTINGS = { jit: 'off', max_parallel_workers_per_gather: '0', work_mem: '16MB' };

/**
 * Off the search path, a type like citext would sort by its own rules and compare as text, and paging would skip rows.
 * A schema in which anyone may create functions is not added.
 */
const REACH_EXTENSIONS = `select set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''),
    string_agg(distinct extnamespace::regnamespace::text, ', ')), true)
  from pg_extension
  where extnamespace <> 'pg_catalog'::regnamespace and not has_schema_privilege('public', extnamespace, 'create')`;

/** Settings are local to the transaction, so that nothing stays behind on a pooler's server connection. */
export function beginReadOnly(timeoutMs: number, rowSecurity: RowSecurity): string {
  const timeouts = {
    statement_timeout: timeoutMs,
    lock_timeout: Math.ceil(Math.min(timeoutMs / 2 || Infinity, 30_000)),
    // A worker that freezes, or drops off the network, must not keep its locks.
    idle_in_transaction_session_timeout: ABANDONED_MS,
    tcp_user_timeout: ABANDONED_MS,
  };
  // `off` bypasses nothing: it makes a query fail where a policy would have hidden rows without a word.
  const policies = { row_security: rowSecurity === 'apply' ? 'on' : 'off' };
  const settings = Object.entries({ ...PINNED_SETTINGS, ...PLANNER_SETTINGS, ...timeouts, ...policies });
  const assignments = settings.map(([name, value]) => `set local ${name} = ${quoteText(`${value}`)}`);
  return ['begin read only', ...assignments, REACH_EXTENSIONS].join('; ');
}
