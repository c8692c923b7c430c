import { union } from 'es-toolkit';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import type { Swap } from '@/lib/model/engines/definition';
import { objectAt } from '@/lib/model/engines/merge-json';
import { IndexloomError } from '@/lib/model/errors';
import { unless } from '../failures';
import { aliasSwap, SEARCH_GRACE_MS } from '../physical-name';
import { escaped } from '../request';
import { pause } from '../with-retries';
import { writeAlias, type Cluster } from './api';
import { dropIndex, findIndex, requireIndex, type FoundIndex } from './indexes';

export async function planSwap(wire: Cluster, name: string, incoming: string): Promise<Swap> {
  await requireIndex(wire, incoming);
  return aliasSwap(name, incoming, (await findIndex(wire, name))?.physicalName);
}

export async function activate(wire: Cluster, { name, incoming }: Swap): Promise<void> {
  const live = await findIndex(wire, name);
  if (live?.physicalName === incoming) return;
  const actions = swapActions(name, await requireIndex(wire, incoming), live);
  if (live && wire.flavour.type === 'opensearch') await handOverPolicy(wire, live.physicalName, incoming);
  await wire.json('POST', '/_aliases', { json: { actions } });
}

/**
 * An ISM policy is no setting, so it does not carry over with those. It is added only now, since it could act on an
 * index that is still loading. A server without the plugin has no such route.
 */
async function handOverPolicy(wire: Cluster, from: string, to: string): Promise<void> {
  async function policyOf(index: string): Promise<Json | undefined> {
    const request = wire.json<JsonObject>('GET', escaped`/_plugins/_ism/explain/${index}`);
    const state = objectAt((await unless([400, 401, 403, 404, 405], request)) ?? {}, index);
    return state.policy_id ?? state['index.plugins.index_state_management.policy_id'];
  }
  const policy = await policyOf(from);
  if (!policy || (await policyOf(to))) return;
  const { failed_indices: [failure] = [] } = await wire.json<{ failed_indices?: { reason: string }[] }>(
    'POST',
    escaped`/_plugins/_ism/add/${to}`,
    { json: { policy_id: policy } },
  );
  if (!failure || failure.reason.includes('already has a policy')) return;
  const message = `${wire.label} would not give "${to}" the ISM policy "${policy}": ${failure.reason}`;
  throw new IndexloomError('engine_refused', message, {
    remedy: `Mend that, or take the policy off "${from}", and run again.`,
  });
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

export async function discard(wire: Cluster, name: string, beside: string): Promise<void> {
  await pause(SEARCH_GRACE_MS, wire.closed);
  if ((await findIndex(wire, name))?.physicalName !== beside) await dropIndex(wire, beside);
}
