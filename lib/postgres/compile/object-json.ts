import { chunk } from 'es-toolkit';
import type { Encoding } from '@/lib/model/encoding';
import { quoteText } from '../quote';

/** A function takes at most 100 arguments. */
const MEMBERS_PER_CALL = 48;

/** One member of an object: its name, and SQL for its JSON text or for null. */
export interface Member {
  name: string;
  json: string;
  neverNull?: boolean;
}

/** Joined as text, which is faster than Postgres's JSON builders and has none of their limits on names and counts. */
export function objectJson(members: Member[], nulls: Encoding['nulls']): string {
  if (members.length === 0) return `'{}'::text`;
  const label = (name: string, before = ''): string => quoteText(`${before}${JSON.stringify(name)}:`);
  if (nulls === 'omit') {
    const pairs = members.map(({ name, json }) => `${label(name)} || (${json})`);
    return `concat('{', ${joined(pairs, (list) => `nullif(concat_ws(',',${list}), '')`)}, '}')`;
  }
  const pairs = members.map(({ name, json, neverNull }, position) => {
    const pair = `${label(name, position === 0 ? '{' : ',')}, ${neverNull ? json : `coalesce(${json}, 'null')`}`;
    return position === members.length - 1 ? `${pair}, '}'` : pair;
  });
  return joined(pairs, (list) => `concat(${list})`);
}

function joined(parts: string[], call: (list: string) => string): string {
  const calls = chunk(parts, MEMBERS_PER_CALL).map((some) => call(indent(`\n${some.join(',\n')}`)));
  return calls.length === 1 ? calls[0]! : joined(calls, call);
}

/** Only for SQL that holds no line break inside a literal or a name. */
function indent(sql: string): string {
  return sql.replaceAll('\n', '\n  ');
}
