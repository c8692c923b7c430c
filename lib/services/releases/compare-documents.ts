// Builds one entry's documents by two mappings, and says how they differ.
import { isEqual } from 'es-toolkit';
import { bodyText } from '@/lib/destinations/request';
import type { EntryChanges } from '@/lib/model/api/releases';
import { differences } from '@/lib/model/documents/difference';
import { isRejection, keyParts, type Key } from '@/lib/model/documents/document';
import { PLAIN_ENCODING } from '@/lib/model/documents/encoding';
import type { Difference } from '@/lib/model/runs/run';
import type { Feed, Selection } from '@/lib/sources/feed';

/** Each is built twice. */
const SAMPLED_AT_EACH_END = 250;
const SAMPLE_TIMEOUT_MS = 20_000;
const EXAMPLES = { added: 2, removed: 2, changed: 5 };
const EXAMPLE_DIFFERENCES = 8;
const EXAMPLE_LENGTH = 300;

type Tally = Omit<EntryChanges, 'index' | 'servingVersion' | 'caveat'>;
/** JSON text, by id. A row that cannot be built gives the reason, so that it counts as a change. */
type Texts = Map<string, { key: Key; json: string }>;

export async function compareDocuments(before: Feed | undefined, after: Feed, all: boolean): Promise<Tally> {
  const signal = all ? undefined : AbortSignal.timeout(SAMPLE_TIMEOUT_MS);
  const tally: Tally = { sampled: false, compared: 0, added: 0, removed: 0, changed: 0, fields: [], examples: [] };
  const fields = new Map<string, number>();

  async function build(feed: Feed | undefined, selection: Selection): Promise<Texts> {
    const built: Texts = new Map();
    for await (const batch of feed?.build(PLAIN_ENCODING, selection, signal) ?? []) {
      for (const one of batch)
        built.set(one.id || one.key, {
          key: one.key,
          json: isRejection(one) ? JSON.stringify({ '(rejected)': one.reason }) : bodyText(one.body),
        });
    }
    return built;
  }

  function count(key: Key, change: keyof typeof EXAMPLES, found: Difference[] = []): void {
    tally[change] += 1;
    for (const field of new Set(found.map(({ path }) => path.replace(/\[\d+\]/g, ''))))
      fields.set(field, (fields.get(field) ?? 0) + 1);
    if (tally[change] > EXAMPLES[change]) return;
    const shown = found
      .slice(0, EXAMPLE_DIFFERENCES)
      .map(({ path, source, indexed }) => ({ path, before: shorten(indexed), after: shorten(source) }));
    tally.examples.push({ key: keyParts(key), change, differences: shown });
  }

  async function compare(old: Feed | undefined, next: Feed | undefined, selection: Selection): Promise<void> {
    const [was, is] = await Promise.all([build(old, selection), build(next, selection)]);
    for (const [id, { key }] of new Map([...was, ...is])) {
      const [from, to] = [was.get(id)?.json, is.get(id)?.json];
      tally.compared += 1;
      if (from === undefined || to === undefined) count(key, from === undefined ? 'added' : 'removed');
      else if (from !== to) {
        const found = differences(to, from, Infinity);
        if (found.length > 0) count(key, 'changed', found);
      }
    }
  }

  async function selectionsOf(feed: Feed): Promise<Selection[]> {
    if (all) return (await feed.ranges(PLAIN_ENCODING)).ranges;
    const keys = await feed.sample(SAMPLED_AT_EACH_END);
    tally.sampled ||= keys.length >= 2 * SAMPLED_AT_EACH_END;
    return [{ keys }];
  }

  // With another key, every document has another id.
  const pairs =
    before && !hasSameKeys(before, after)
      ? [
          [before, undefined],
          [undefined, after],
        ]
      : [[before, after]];
  for (const [old, next] of pairs) {
    for (const selection of await selectionsOf((next ?? old)!)) await compare(old, next, selection);
  }
  const byCount = [...fields].map(([field, changed]) => ({ field, changed })).sort((a, b) => b.changed - a.changed);
  return { ...tally, fields: byCount };
}

function hasSameKeys({ entry: one }: Feed, { entry: other }: Feed): boolean {
  return isEqual([one.key, one.keyDelimiter], [other.key, other.keyDelimiter]);
}

function shorten(json: string | undefined): string | undefined {
  return json && json.length > EXAMPLE_LENGTH ? `${json.slice(0, EXAMPLE_LENGTH)}…` : json;
}
