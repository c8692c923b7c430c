import type { JsonObject } from '@/lib/model/definition/primitives';
import { mergeJson, objectAt } from '@/lib/model/engines/merge-json';
import { asText } from '@/lib/model/engines/opensearch/diff';
import { flatSettings, mergeSettings } from '@/lib/model/engines/opensearch/settings';
import { sameBesidesSecrets } from '@/lib/model/engines/option-secrets';
import { indexMissing } from '../failures';
import { escaped } from '../request';
import type { Wire } from '../wire';
import type { Writer, WriteTarget } from '../writer';
import { ENGINE, writeAlias } from './api';
import { count, createIndex, findIndex, type FoundIndex } from './indexes';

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

async function endLoading(wire: Wire, { physicalName, mappings, settings }: FoundIndex): Promise<void> {
  const { restore } = objectAt(objectAt(mappings, '_meta'), 'indexloom');
  // An index that has served may have been given other values since.
  if (typeof restore === 'string' && settings['index.refresh_interval'] === WHILE_LOADING.refresh_interval)
    await wire.json('PUT', escaped`/${physicalName}/_settings`, { json: { index: JSON.parse(restore) } });
}

export async function requireIndex(wire: Wire, name: string): Promise<FoundIndex> {
  const found = await findIndex(wire, name);
  if (!found) throw indexMissing(ENGINE, name);
  return found;
}
