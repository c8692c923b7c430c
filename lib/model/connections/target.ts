/** Where a connection leads and how it is protected, however that is spelt. A reference counts by its name. */
import { compact, isEqual, union } from 'es-toolkit';
import type { Setting } from '../definition/primitives';
import { cloudUrl, decode, parameterOf, parseEngineHosts, parsePostgresUrl, splitHost, type Address } from './address';
import { SSL_MODES, type Connection, type SslMode } from './connection';

type Postgres = Extract<Connection, { type: 'postgres' }>;

export interface PostgresTarget {
  /** In the order in which they are tried. `address`, from `hostaddr`, is dialled in place of `host`. */
  servers: { host: string; port: number; address?: string }[];
  user: string;
  database: string;
  url?: Address;
}

/** A part wins over a parameter of the URL, and that over the same part of the URL. */
export function postgresTarget(connection: Postgres): PostgresTarget {
  const url = typeof connection.url === 'string' ? parsePostgresUrl(connection.url) : undefined;
  const listed = url?.hosts ? url.hosts.split(',').flatMap((host) => splitHost(host) ?? []) : [];
  const addresses = parameterOf(url, 'hostaddr')?.split(',');
  const named = (inWords(connection.host) || parameterOf(url, 'host'))?.split(',');
  const hosts = named ?? (listed.some(({ host }) => host) ? listed.map(({ host }) => host) : (addresses ?? []));
  const ports = parameterOf(url, 'port')?.split(',') ?? listed.map(({ port }) => port);
  const servers = hosts.map((host, position) => ({
    host: host.trim(),
    port: connection.port ?? (Number(ports[ports.length === 1 ? 0 : position]) || 5432),
    address: addresses?.[position] || undefined,
  }));
  const user = inWords(connection.user) || parameterOf(url, 'user') || decode(url?.user ?? '') || 'postgres';
  const path = decode(url?.path.replaceAll('/', '') ?? '');
  return { servers, user, database: inWords(connection.database) || parameterOf(url, 'dbname') || path || user, url };
}

const SSL_FLAGS = new Map<string | undefined, SslMode>([
  ...['true', '1', 'no-verify'].map((flag) => [flag, 'require'] as const),
  ...SSL_MODES.map((mode) => [mode, mode] as const),
]);

/** Where `sslMode` and the URL's parameters disagree the strictest wins, so that none can weaken another unnoticed. */
export function sslModeOf({ sslMode }: Pick<Postgres, 'sslMode'>, url: Address | undefined): SslMode {
  const asked = [
    sslMode,
    parameterOf(url, 'sslmode'),
    SSL_FLAGS.get(parameterOf(url, 'ssl')),
    SSL_FLAGS.get(parameterOf(url, 'requiressl')),
    parameterOf(url, 'sslrootcert') === 'system' && 'verify-full',
  ];
  return SSL_MODES.findLast((mode) => asked.includes(mode)) ?? 'prefer';
}

/** Names a server of an engine, by all of its address but the credentials and the query. */
export function engineServer({ scheme, hosts, path }: Address): string {
  const ownPort = { 'http://': /:80$/, 'https://': /:443$/ }[scheme.toLowerCase()] ?? /$/;
  return (scheme + hosts.replace(ownPort, '')).toLowerCase() + path.replace(/\/+$/, '');
}

/** What decides which rows or indexes a connection reaches. The keys are words for users. */
export function targetOf(connection: Connection): Record<string, string | string[] | undefined> {
  const { type } = connection;
  if (type === 'stdout') return { type };
  if (type === 'postgres') {
    const { servers, user, database, url } = postgresTarget(connection);
    const places = servers.map(({ host, port, address = '' }) => `${host.toLowerCase()}:${port} ${address}`);
    const address = url || !connection.url ? places : [inWords(connection.url), `${connection.port}`, ...places];
    // `options` can set the search path and the role.
    const [options, kind] = [parameterOf(url, 'options'), parameterOf(url, 'target_session_attrs') ?? 'any'];
    return { type, address: address.toSorted(), database, user, options, target_session_attrs: kind };
  }
  const written = addressesOf(connection);
  const parsed = written.map((setting) => (typeof setting === 'string' ? parseEngineHosts(setting) : undefined));
  const address = written.flatMap((setting, position) => parsed[position]?.map(engineServer) ?? inWords(setting));
  const user = ('username' in connection && inWords(connection.username)) || decode(parsed[0]?.[0]?.user ?? '');
  return { type, address: address.toSorted(), user };
}

function addressesOf(connection: Connection): Setting[] {
  if ('hosts' in connection) return connection.hosts ?? [];
  const urls = 'url' in connection ? [connection.url ?? ''] : [];
  const cloudId = 'cloudId' in connection ? connection.cloudId : undefined;
  if (!cloudId) return urls;
  return [...compact(urls), typeof cloudId === 'string' ? (cloudUrl(cloudId) ?? cloudId) : cloudId];
}

/** The keys of `targetOf` that differ. */
export function movesBetween(before: Connection, after: Connection): string[] {
  if (before.type !== after.type) return ['type'];
  return differingKeys(targetOf(before), targetOf(after));
}

/** In the order of `one`, and then those that only `other` has. */
export function differingKeys(one: Record<string, unknown>, other: Record<string, unknown>): string[] {
  return union(Object.keys(one), Object.keys(other)).filter((key) => !isEqual(one[key], other[key]));
}

/** Whether both lead to the same servers, so that a secret of one may be sent to the other. */
export function sameAddress(one: Connection, other: Connection): boolean {
  return !movesBetween(one, other).some((key) => key === 'type' || key === 'address');
}

const GUARDING_PARAMETERS = ['channel_binding', 'require_auth', 'sslcrl', 'sslcrldir', 'ssl_min_protocol_version'];

/** The protections in transit that a connection insists on. */
export function safeguardsOf(connection: Connection): string[] {
  if (connection.type !== 'postgres') return 'tlsVerify' in connection && connection.tlsVerify === false ? [] : ['tls'];
  const { url } = postgresTarget(connection);
  const mode = sslModeOf(connection, url);
  const isVerified = mode === 'verify-full' || connection.ca || parameterOf(url, 'sslrootcert');
  return [
    ...SSL_MODES.slice(0, SSL_MODES.indexOf(mode) + 1),
    ...(isVerified ? ['authority'] : []),
    ...GUARDING_PARAMETERS.filter((name) => !['prefer', 'disable', undefined].includes(parameterOf(url, name))),
  ];
}

function inWords(setting: Setting | undefined): string {
  return typeof setting === 'object' ? `$${setting.env}` : (setting?.trim() ?? '');
}
