import { isEqual, pick } from 'es-toolkit';
import type { Connection } from './connection';
import type { Setting } from './primitives';

/** The keys that can hold a secret: whole, or as a password inside an address. */
export const SECRET_KEYS = ['password', 'apiKey', 'url', 'hosts'] as const;
export type SecretKey = (typeof SECRET_KEYS)[number];

/** The full value of each key that holds a literal secret. */
export type Secrets = Partial<Record<SecretKey, Setting | Setting[]>>;

const ADDRESS_KEYS = ['type', 'url', 'host', 'port', 'hosts'] as const;
type AnyKeys = Partial<Record<SecretKey | (typeof ADDRESS_KEYS)[number], unknown>>;

const SECRET_PARAMETER = /^(ssl)?password=|^api_?key=/i;
/** libpq's other notation is refused when it is used, but people paste it and save it first. */
const SECRET_KEYWORD = /(?<=^|\s)(ssl)?password\s*=\s*('[^']*'|\S*)/gi;

function withoutSecretParameters(address: string): string {
  if (!address.includes('://')) return address.replace(SECRET_KEYWORD, '');
  const [base = '', query] = address.split(/\?(.*)/s);
  const kept = query?.split('&').filter((parameter) => !SECRET_PARAMETER.test(parameter)) ?? [];
  return kept.length > 0 ? `${base}?${kept.join('&')}` : base;
}

/** Works on the text, since a password with an unescaped `#`, `/` or `@` misleads a URL parser. */
export function withoutPassword(address: string): string {
  const text = withoutSecretParameters(address);
  const start = /^\s*[a-z][\w+.-]*:\/\//i.exec(text)?.[0].length ?? 0;
  const colon = text.indexOf(':', start);
  const query = URL.canParse(text) ? /\?\w+=/.exec(text)?.index : undefined;
  const at = text.lastIndexOf('@', query);
  return colon >= 0 && colon < at ? text.slice(0, colon) + text.slice(at) : text;
}

function shown(address: Setting): Setting {
  return typeof address === 'string' ? withoutPassword(address) : address;
}

/** Parts a connection into what may be shown and what must be encrypted. References are not secrets. */
export function splitSecrets(connection: Connection): { settings: Connection; secrets: Secrets } {
  const settings: Record<string, unknown> = { ...connection };
  const secrets: Secrets = {};
  for (const key of SECRET_KEYS) {
    const value = (connection as Secrets)[key];
    if (value === undefined) continue;
    if (key === 'url' || key === 'hosts') settings[key] = Array.isArray(value) ? value.map(shown) : shown(value);
    else if (typeof value === 'string') delete settings[key];
    if (!isEqual(settings[key], value)) secrets[key] = value;
  }
  return { settings: settings as Connection, secrets };
}

export function joinSecrets(settings: Connection, secrets: Secrets): Connection {
  return { ...settings, ...secrets } as Connection;
}

/** Drops a password only where no parser could read a host out of it. */
function comparable(address: string): string {
  return withoutSecretParameters(address.trim())
    .replace(/^(\w+:\/\/[^:/?#\\,]*):[^/?#\\,]*@/, '$1@')
    .replace(/\/$/, '');
}

function addressOf(connection: Connection): string {
  const address = pick(connection as AnyKeys, ADDRESS_KEYS);
  return JSON.stringify(address, (_, value: unknown) => (typeof value === 'string' ? comparable(value) : value));
}

export function sameAddress(one: Connection, other: Connection): boolean {
  return addressOf(one) === addressOf(other);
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
  const given = splitSecrets(edited).secrets;
  const isReplaced = (key: SecretKey): boolean =>
    key === 'url' || key === 'hosts' ? key in given : (edited as Secrets)[key] !== undefined;
  return stored.secretKeys.filter((key) => !isReplaced(key) && !discard.includes(key));
}

export function keepSecrets(edited: Connection, stored: Connection, discard?: SecretKey[]): Connection {
  const { settings, secrets } = splitSecrets(stored);
  const secretKeys = Object.keys(secrets) as SecretKey[];
  return joinSecrets(edited, pick(secrets, keptSecretKeys(edited, { settings, secretKeys }, discard)));
}
