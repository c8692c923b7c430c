// An entry's filters, applied to each document as it is read. Where an attribute is a list, any item may match.
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { ColumnFilter, Filter } from '@/lib/model/definition/relation';
import type { Path } from '@/lib/model/errors';
import { softDeleteMarker } from '@/lib/sources/postgres/compile/filter-sql';
import { instantOf } from './convert';
import { itemsIn, textIn, valueIn, type Raw } from './raw-json';

type Test = (members: Map<string, Raw>) => boolean;

const WHOLE = /^-?\d+$/;

/** Below zero where the document's value is the lesser. NaN where the two cannot be compared. */
function compare(json: Raw, wanted: string): number {
  if (/^[-\d]/.test(json))
    return WHOLE.test(json) && WHOLE.test(wanted)
      ? Number(BigInt(json) - BigInt(wanted))
      : Number(json) - Number(wanted || NaN);
  const text = textIn(json);
  const apart = instantOf(text) - instantOf(wanted);
  return Number.isNaN(apart) ? Number(text > wanted) - Number(text < wanted) : apart;
}

/** Takes each part between two % at its first place, so that no pattern can take long. */
function likeness(pattern: string, flags: string): (text: string) => boolean {
  const parts = [''];
  for (const [token] of pattern.matchAll(/\\?./gsu)) {
    if (token === '%') parts.push('');
    else
      parts[parts.length - 1] += token === '_' ? '.' : `\\u{${token.replace(/^\\/, '').codePointAt(0)!.toString(16)}}`;
  }
  const finders = parts.map(
    (part, at) => new RegExp(`${at === 0 ? '^' : ''}${part}${at === parts.length - 1 ? '$' : ''}`, `gsu${flags}`),
  );
  return (text) => {
    let from = 0;
    return finders.every((finder) => {
      finder.lastIndex = from;
      const found = finder.test(text);
      from = finder.lastIndex;
      return found;
    });
  };
}

function valueTest(filter: Extract<ColumnFilter, { value: unknown }>): (json: Raw) => boolean {
  const values = [filter.value].flat().map(String);
  const [first = '', second = ''] = values;
  if (filter.op === 'like' || filter.op === 'ilike') {
    const isLike = likeness(first, filter.op === 'ilike' ? 'i' : '');
    return (json) => isLike(textIn(json));
  }
  if (filter.op === 'between') return (json) => compare(json, first) >= 0 && compare(json, second) <= 0;
  const signs: number[] = { eq: [0], neq: [0], in: [0], not_in: [0], lt: [-1], lte: [-1, 0], gt: [1], gte: [0, 1] }[
    filter.op
  ];
  return (json) => values.some((value) => signs.includes(Math.sign(compare(json, value))));
}

function testOf(filter: Filter): Test {
  if ('any' in filter) {
    const tests = filter.any.map(testOf);
    return (members) => tests.some((test) => test(members));
  }
  if ('not' in filter) {
    const test = testOf(filter.not);
    return (members) => !test(members);
  }
  // The other kinds have been refused.
  const own = filter as ColumnFilter;
  if (!('value' in own)) return (members) => (valueIn(members, own.column) === undefined) === (own.op === 'is_null');
  const matches = valueTest(own);
  return (members) => {
    const items = itemsIn(valueIn(members, own.column));
    if (own.op === 'neq') return items.length > 0 && !items.some(matches);
    return items.some(matches) !== (own.op === 'not_in');
  };
}

/** Gives the path of the first rule that keeps a document out. */
export function exclusionOf(entry: IndexEntry): (members: Map<string, Raw>) => Path | undefined {
  const rules = (entry.filters ?? []).map((filter, at) => ({ path: ['filters', at], passes: testOf(filter) }));
  const [marker, when] = [softDeleteMarker(entry), (entry.softDelete?.when ?? []).map(testOf)];
  if (marker) {
    const isDeleted: Test = (members) =>
      (valueIn(members, marker.column) ?? 'false') !== 'false' && when.every((test) => test(members));
    rules.push({ path: ['softDelete'], passes: (members) => !isDeleted(members) });
  }
  return (members) => rules.find(({ passes }) => !passes(members))?.path;
}
