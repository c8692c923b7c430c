import type { JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { mergeJson, objectAt } from '@/lib/model/engines/merge-json';
import { asText } from '@/lib/model/engines/opensearch/diff';
import { flatSettings, mergeSettings } from '@/lib/model/engines/opensearch/settings';
import { sameBesidesSecrets } from '@/lib/model/engines/option-secrets';
import { indexMissing } from '../failures';
import { replacedAlias, SEARCH_GRACE_MS } from '../physical-name';
import { escaped } from '../request';
import type { Wire } from '../wire';
import { pause } from '../with-retries';
import type { Writer, WriteTarget } from '../writer';
import { ENGINE, writeAlias } from './api';
import { count, createIndex, drop, findIndex, type FoundIndex } from './indexes';

const WHILE_LOADING = { refresh_interval: '-1', number_of_replicas: 0 };

/** Settings that describe one index's own history or state, which another cannot be given. */
const NOT_CARRIED =
  /^(uuid|creation_date|provided_name|version\.|history\.|resize\.|shrink\.|blocks\.|verified_before_close|remote_store\.|routing\.allocation\.initial_recovery\.|replication\.type)/;

export async function createStaging(
  wire: Wire,
  ...[plan, stagingName, carryOver]: Parameters<Writer['createStaging']>
): Promise<void> {
  const present = carryOver && (await findIndex(wire, plan.name));
  const settings = mergeSettings(
    present && handMade(present, carryOver.written ?? {}),
    objectAt(plan.mapping, 'settings'),
  );
  // Kept with the index, so that whichever worker finishes the load can restore them. Null means the default.
  const restore = {
    refresh_interval: settings.refresh_interval ?? null,
    number_of_replicas: settings.number_of_replicas ?? null,
  };
  await createIndex(wire, stagingName, {
    settings: { ...settings, ...WHILE_LOADING },
    mappings: mergeJson(objectAt(plan.mapping, 'mappings'), {
      _meta: { indexloom: { restore: JSON.stringify(restore) } },
    }),
    aliases: { [writeAlias(stagingName)]: {} },
  });
}

/** The settings that Indexloom did not write, or that someone has changed since. */
function handMade(present: FoundIndex, written: JsonObject): JsonObject {
  const ours = flatSettings(objectAt(written, 'settings'));
  return Object.fromEntries(
    [...flatSettings(present.settings)].filter(([name, value]) => {
      const wrote = ours.get(name);
      return !NOT_CARRIED.test(name) && (wrote === undefined || !sameBesidesSecrets(asText(wrote), asText(value)));
    }),
  );
}

export async function refresh(wire: Wire, { name, staging }: WriteTarget): Promise<number> {
  if (staging) await endLoading(wire, await requireIndex(wire, name));
  return count(wire, name);
}

async function endLoading(wire: Wire, { physicalName, mappings }: FoundIndex): Promise<void> {
  const { restore } = objectAt(objectAt(mappings, '_meta'), 'indexloom');
  if (typeof restore === 'string')
    await wire.json('PUT', escaped`/${physicalName}/_settings`, { json: { index: JSON.parse(restore) } });
}

async function requireIndex(wire: Wire, name: string): Promise<FoundIndex> {
  const found = await findIndex(wire, name);
  if (!found) throw indexMissing(ENGINE, name);
  return found;
}

export async function swap(wire: Wire, { name }: IndexPlan, stagingName: string): Promise<void> {
  const live = await findIndex(wire, name);
  if (live?.physicalName !== stagingName) {
    await requireIndex(wire, stagingName);
    await wire.json('POST', '/_aliases', { json: { actions: swapActions(name, stagingName, live) } });
    if (live && live.physicalName !== name) await pause(SEARCH_GRACE_MS, wire.closed);
  }
  await drop(wire, replacedAlias(stagingName));
}

/** One atomic change. Every alias of the old index moves, so that none is deleted with it. */
function swapActions(name: string, stagingName: string, live: FoundIndex | undefined): JsonObject[] {
  const aliases = Object.keys(live?.aliases ?? {});
  const moves = [...new Set([...aliases, name])].map((alias) => ({
    add: { ...objectAt(live?.aliases ?? {}, alias), index: stagingName, alias },
  }));
  const actions: JsonObject[] = [{ remove: { index: stagingName, alias: writeAlias(stagingName) } }, ...moves];
  if (!live) return actions;
  const index = live.physicalName;
  // An index under the name itself must go in the same step, to make room for the alias.
  if (index === name) return [{ remove_index: { index } }, ...actions];
  return [{ remove: { index, aliases } }, { add: { index, alias: replacedAlias(stagingName) } }, ...actions];
}
