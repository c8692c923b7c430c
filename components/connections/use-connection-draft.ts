import { useState } from 'react';
import type { ConnectionEdit, ConnectionView } from '@/lib/model/api/connections';
import type { Connection, ConnectionType } from '@/lib/model/connections/connection';
import { hasPasswordIn, keptSecretKeys, type SecretKey } from '@/lib/model/connections/secrets';
import { sameAddress } from '@/lib/model/connections/target';
import type { Setting } from '@/lib/model/definition/primitives';
import { FIELDS } from './connection-types';

export type FieldValue = Setting | Setting[] | { region: Setting } | number | boolean | undefined;

export interface Draft {
  name: string;
  type: ConnectionType;
  values: Record<string, FieldValue>;
  discardSecrets: SecretKey[];
}

export interface ConnectionDraft extends Draft {
  change(change: Partial<Draft>): void;
  /** What a save or a test sends. */
  edit: Required<ConnectionEdit>;
  /** The stored secrets that a save would keep. */
  kept: string[];
  losesSecrets: boolean;
}

function toSettings({ type, values }: Draft): Connection {
  const filled = FIELDS[type].flatMap(({ key }) => {
    const value = values[key];
    const cleaned = Array.isArray(value) ? value.filter((item) => item !== '') : value;
    return cleaned === undefined || cleaned === '' ? [] : [[key, cleaned]];
  });
  return { type, ...Object.fromEntries(filled) };
}

/** The Password field wins over the URL, so it is emptied when a URL that has a password is entered after it. */
function withLatestPassword(before: Draft, after: Draft): Draft {
  const { url, password } = after.values;
  const isOutdated =
    url !== before.values.url && typeof password === 'string' && hasPasswordIn(toSettings(after), 'url');
  return isOutdated ? { ...after, values: { ...after.values, password: undefined } } : after;
}

export function useConnectionDraft(type: ConnectionType, stored?: ConnectionView): ConnectionDraft {
  const [draft, setDraft] = useState<Draft>({
    name: stored?.name ?? '',
    type,
    values: { ...stored?.settings },
    discardSecrets: [],
  });
  const settings = toSettings(draft);
  return {
    ...draft,
    change: (change) => setDraft(withLatestPassword(draft, { ...draft, ...change })),
    edit: { name: draft.name, settings, discardSecrets: draft.discardSecrets },
    kept: stored ? keptSecretKeys(settings, stored, draft.discardSecrets) : [],
    losesSecrets: stored !== undefined && stored.secretKeys.length > 0 && !sameAddress(settings, stored.settings),
  };
}
