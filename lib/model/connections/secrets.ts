import { isEqual, pick } from 'es-toolkit';
import type { Setting } from '../definition/primitives';
import {
  isHostList,
  isSecretParameter,
  looksLikeAddress,
  parameterOf,
  parseEngineHosts,
  parseHttpUrl,
  parsePostgresUrl,
  printAddress,
  withoutSecrets,
  type Address,
} from './address';
import type { Connection } from './connection';
import { engineServer, sameAddress } from './target';

/** The keys that can hold a secret: by their nature, inside an address, or because one was pasted there. */
export const SECRET_KEYS = [
  'password',
  'apiKey',
  'url',
  'hosts',
  'host',
  'user',
  'username',
  'database',
  'ca',
] as const;
export type SecretKey = (typeof SECRET_KEYS)[number];

/** The full value of each key that holds a literal secret. */
export type Secrets = Partial<Record<SecretKey, Setting | Setting[]>>;

function addressesIn({ type }: Connection, key: SecretKey, text: string): Address[] | undefined {
  if (key === 'hosts') return parseEngineHosts(text);
  const address = type === 'postgres' ? parsePostgresUrl(text) : parseHttpUrl(text);
  return address && [address];
}

/** Nothing of a text is shown unless it is known to be safe. */
function shown(connection: Connection, key: SecretKey, text: Setting): Setting | undefined {
  if (typeof text === 'object') return text;
  if (key === 'password' || key === 'apiKey') return undefined;
  if (key === 'ca') return text.includes('PRIVATE KEY') ? undefined : text;
  if (key === 'host') return isHostList(text) ? text : undefined;
  if (key !== 'url' && key !== 'hosts') return looksLikeAddress(text) ? undefined : text;
  if (text.trim() === '') return text;
  const addresses = addressesIn(connection, key, text);
  const safe = addresses?.map(withoutSecrets);
  return safe && isEqual(safe, addresses) ? text : safe?.map(printAddress).join(',');
}

/** Parts a connection into what may be shown and what must be encrypted. References are not secrets. */
export function splitSecrets(connection: Connection): { settings: Connection; secrets: Secrets } {
  const settings: Record<string, unknown> = { ...connection };
  const secrets: Secrets = {};
  for (const key of SECRET_KEYS) {
    const value = (connection as Secrets)[key];
    if (value === undefined) continue;
    settings[key] = Array.isArray(value)
      ? value.flatMap((item) => shown(connection, key, item) ?? [])
      : shown(connection, key, value);
    if (!isEqual(settings[key], value)) secrets[key] = value;
    if (settings[key] === undefined) delete settings[key];
  }
  return { settings: settings as Connection, secrets };
}

export function joinSecrets(settings: Connection, secrets: Secrets): Connection {
  return { ...settings, ...secrets } as Connection;
}

function literalAddresses(connection: Connection, key: SecretKey): Address[] {
  return [(connection as Secrets)[key]]
    .flat()
    .flatMap((text) => (typeof text === 'string' ? (addressesIn(connection, key, text) ?? []) : []));
}

/** Whether the literal `url`, or one of the `hosts`, has a password in it. */
export function hasPasswordIn(connection: Connection, key: 'url' | 'hosts'): boolean {
  return literalAddresses(connection, key).some((address) => address.password ?? parameterOf(address, 'password'));
}

/**
 * The stored secrets that an edit neither replaces nor discards. None carries over to a new address, or editing
 * a connection would be a way to have its secrets sent anywhere.
 */
export function keptSecretKeys(
  edited: Connection,
  stored: { settings: Connection; secretKeys: SecretKey[] },
  discard: SecretKey[] = [],
): SecretKey[] {
  if (!sameAddress(edited, stored.settings)) return [];
  const isReplaced = (key: SecretKey): boolean => {
    const given = (edited as Secrets)[key];
    // The older password would win over the one that has just been entered.
    if (key === 'password') return given !== undefined || hasPasswordIn(edited, 'url');
    if ((key !== 'url' && key !== 'hosts') || !(key in stored.settings)) return given !== undefined;
    return given === undefined || hasPasswordIn(edited, key);
  };
  return stored.secretKeys.filter((key) => !isReplaced(key) && !discard.includes(key));
}

/** The edit with the secrets that it keeps. An address stays as it was entered, and gets only its password back. */
export function keepSecrets(edited: Connection, stored: Connection, discard?: SecretKey[]): Connection {
  const { settings, secrets } = splitSecrets(stored);
  const kept = keptSecretKeys(edited, { settings, secretKeys: Object.keys(secrets) as SecretKey[] }, discard);
  const restored = pick(secrets, kept);
  for (const key of ['url', 'hosts'] as const) {
    const given = (edited as Secrets)[key];
    if (!kept.includes(key) || given === undefined) continue;
    const restore = (text: Setting): Setting => withStoredPasswords(stored, key, text);
    restored[key] = Array.isArray(given) ? given.map(restore) : restore(given);
  }
  return joinSecrets(edited, restored);
}

function withStoredPasswords(stored: Connection, key: 'url' | 'hosts', text: Setting): Setting {
  const olds = literalAddresses(stored, key);
  const restore = (address: Address): Address => {
    const old = key === 'url' ? olds[0] : olds.find((other) => engineServer(other) === engineServer(address));
    const secrets = old?.parameters.filter((item) => isSecretParameter(item) && !parameterOf(address, item.name));
    return { ...address, password: old?.password, parameters: [...address.parameters, ...(secrets ?? [])] };
  };
  const addresses = typeof text === 'string' ? addressesIn(stored, key, text) : undefined;
  return addresses?.map(restore).map(printAddress).join(',') ?? text;
}
