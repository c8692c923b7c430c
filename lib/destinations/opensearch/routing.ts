// A routed document lies on the shard that its routing value names, and an id alone does not find it. So every shard is
// asked for the id. That needs no record of earlier values, and is right even for a copy that a late write has left.
import { range, uniq } from 'es-toolkit';
import { entryName } from '@/lib/model/definition/pipeline';
import { isRouted, ROUTING_FIELD } from '@/lib/model/definition/routing';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { onIndex } from '../failures';
import { bodyText, escaped } from '../request';
import type { IndexedDocument, WriteTarget } from '../writer';
import type { Cluster } from './api';

const LEADING = new RegExp(`^\\{"${ROUTING_FIELD}":(null|"(?:[^"\\\\]|\\\\.)*"),?`);
const PROBES_AT_ONCE = 16;

export function isRoutedIndex({ plan }: WriteTarget): boolean {
  return plan.entries.some(isRouted);
}

/** A null or empty value leaves the document to its id's shard. */
export function takeRouting(document: Uint8Array): { routing?: string; body: Uint8Array } {
  const text = bodyText(document);
  const [leading, value] = LEADING.exec(text) ?? [];
  return leading
    ? { routing: JSON.parse(value!) || undefined, body: Buffer.from(`{${text.slice(leading.length)}`) }
    : { body: document };
}

/** The document as it was before `takeRouting`. In a shared index only some entries may have the field. */
export function withRouting(
  { plan }: WriteTarget,
  { id, body }: IndexedDocument,
  routing: string | undefined,
): IndexedDocument {
  const [only, other] = plan.entries;
  const entry = other ? plan.entries.find((one) => id.startsWith(entryName(one) + (one.keyDelimiter ?? '_'))) : only;
  if (routing === undefined && !(entry && isRouted(entry))) return { id, body };
  return {
    id,
    body: `{"${ROUTING_FIELD}":${JSON.stringify(routing ?? null)}${body === '{}' ? '' : ','}${body.slice(1)}`,
  };
}

const probed = new WeakMap<IndexPlan, string[]>();

/** One routing value for each shard. */
export async function routesToShards(
  wire: Cluster,
  { name, plan }: WriteTarget,
  signal?: AbortSignal,
): Promise<string[]> {
  async function shardsOf(routing?: string): Promise<number[]> {
    const request = wire.json<{ shards: { shard: number }[][] }>('GET', escaped`/${name}/_search_shards`, {
      query: { routing },
      signal,
    });
    return (await onIndex(wire.engine, name, request)).shards.map(([copy]) => copy!.shard);
  }
  if (probed.has(plan)) return probed.get(plan)!;
  const found = new Map<number, string>();
  for (let [next, wanted] = [0, (await shardsOf()).length]; found.size < wanted; next += PROBES_AT_ONCE) {
    const values = range(next, next + Math.min(PROBES_AT_ONCE, 2 * wanted)).map(String);
    for (const [at, shards] of (await Promise.all(values.map(shardsOf))).entries())
      for (const shard of shards) found.set(shard, values[at]!);
  }
  probed.set(plan, uniq([...found.values()]));
  return probed.get(plan)!;
}
