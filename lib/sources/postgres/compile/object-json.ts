import { chunk } from 'es-toolkit';
import type { Encoding } from '@/lib/model/documents/encoding';
import { quoteText } from '../quote';

/** A function takes at most 100 arguments. */
const MEMBERS_PER_CALL = 48;

/** One member of an object: its name, and SQL for its JSON text or for null. */
export interface Member {
  name: string;
  json: string;
  neverNull?: boolean;
  /** Written around `json`, which is then only the items, or null for none. This saves copying a long list again. */
  brackets?: [open: string, close: string];
}

/** Joined as text, which is faster than Postgres's JSON builders and has none of their limits on names and counts. */
export function objectJson(members: Member[], nulls: Encoding['nulls']): string {
  if (members.length === 0) return `'{}'::text`;
  const label = ({ name, brackets }: Member, before = ''): string =>
    quoteText(`${before}${JSON.stringify(name)}:${brackets?.[0] ?? ''}`);
  if (nulls === 'omit') {
    const pairs = members.map((member) => {
      const { json, brackets } = member;
      return brackets ? `concat(${label(member)}, ${json}, '${brackets[1]}')` : `${label(member)} || (${json})`;
    });
    return `concat('{', ${joined(pairs, (list) => `nullif(concat_ws(',',${list}), '')`)}, '}')`;
  }
  const pairs = members.map((member, position) => {
    const { json, neverNull, brackets } = member;
    const before = position === 0 ? '{' : `${members[position - 1]!.brackets?.[1] ?? ''},`;
    const pair = `${label(member, before)}, ${neverNull || brackets ? json : `coalesce(${uncast(json)}, 'null')`}`;
    return position === members.length - 1 ? `${pair}, '${brackets?.[1] ?? ''}}'` : pair;
  });
  return joined(pairs, (list) => `concat(${list})`);
}

/** `concat` prints a `json` as it stands, so casting a string to text first would only copy it twice more. */
function uncast(json: string): string {
  return /^(to_json\([\w.:]+\))::text$/.exec(json)?.[1] ?? json;
}

function joined(parts: string[], call: (list: string) => string): string {
  const calls = chunk(parts, MEMBERS_PER_CALL).map((some) => call(indent(`\n${some.join(',\n')}`)));
  return calls.length === 1 ? calls[0]! : joined(calls, call);
}

/** Only for SQL that holds no line break inside a literal or a name. */
function indent(sql: string): string {
  return sql.replaceAll('\n', '\n  ');
}
