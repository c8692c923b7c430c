import { union } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { Swap } from '@/lib/model/engines/definition';
import { objectAt } from '@/lib/model/engines/merge-json';
import { aliasSwap, SEARCH_GRACE_MS } from '../physical-name';
import type { Wire } from '../wire';
import { pause } from '../with-retries';
import { writeAlias } from './api';
import { dropIndex, findIndex, type FoundIndex } from './indexes';
import { requireIndex } from './staging';

export async function planSwap(wire: Wire, name: string, incoming: string): Promise<Swap> {
  await requireIndex(wire, incoming);
  return aliasSwap(name, incoming, (await findIndex(wire, name))?.physicalName);
}

export async function activate(wire: Wire, { name, incoming }: Swap): Promise<void> {
  const live = await findIndex(wire, name);
  if (live?.physicalName === incoming) return;
  const actions = swapActions(name, await requireIndex(wire, incoming), live);
  await wire.json('POST', '/_aliases', { json: { actions } });
}

/** One atomic change. Every alias of the old index moves, so that none is left behind with it. */
function swapActions(name: string, next: FoundIndex, live: FoundIndex | undefined): JsonObject[] {
  const index = next.physicalName;
  const aliases = Object.keys(live?.aliases ?? {});
  const actions: JsonObject[] = [
    ...(writeAlias(index) in next.aliases ? [{ remove: { index, alias: writeAlias(index) } }] : []),
    ...union(aliases, [name]).map((alias) => ({ add: { ...objectAt(live?.aliases ?? {}, alias), index, alias } })),
  ];
  if (!live) return actions;
  const old = live.physicalName;
  // An index under the name itself must go in the same step, to make room for the alias.
  if (old === name) return [{ remove_index: { index: old } }, ...actions];
  return [{ remove: { index: old, aliases } }, { add: { index: old, alias: writeAlias(old) } }, ...actions];
}

export async function discard(wire: Wire, name: string, beside: string): Promise<void> {
  await pause(SEARCH_GRACE_MS, wire.closed);
  if ((await findIndex(wire, name))?.physicalName !== beside) await dropIndex(wire, beside);
}
