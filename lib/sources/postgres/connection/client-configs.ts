/** Gives a connection's parts and its URL's parameters the meanings that libpq gives them, or refuses them. */
import { readdirSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import type { ClientConfig } from 'pg';
import { decode, isUnmetDemand, parameterOf, type Address } from '@/lib/model/connections/address';
import {
  POSTGRES_URL_ADVICE,
  SSL_MODES,
  type ResolvedConnection,
  type SslMode,
} from '@/lib/model/connections/connection';
import { postgresTarget, sslModeOf, type PostgresTarget } from '@/lib/model/connections/target';
import { IndexloomError } from '@/lib/model/errors';
import { AUTH_METHODS, SESSION_KINDS, type Demands } from './demands';

const TLS_VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'] as const;

export interface SourceConfig extends ClientConfig {
  demands?: Demands;
}

interface Given {
  connection: ResolvedConnection<'postgres'>;
  url?: Address;
}

/** What to try in turn: each host, and under `prefer` and `allow` with TLS and without. */
export function clientConfigs(connection: ResolvedConnection<'postgres'>): SourceConfig[] {
  const { servers, user, database, url } = postgresTarget(connection);
  const given = { connection, url };
  if (connection.url?.trim() && !url) throw invalid(given, 'has a URL that cannot be read', POSTGRES_URL_ADVICE);
  if (servers.length === 0 || servers.some(({ host }) => host === '')) {
    throw invalid(given, 'has neither a URL nor a host', 'Set "url", or "host" and the other parts.');
  }
  refuseUnmetDemands(given);

  const password = connection.password || parameterOf(url, 'password') || decode(url?.password ?? '');
  const binding = choice(given, 'channel_binding', ['disable', 'prefer', 'require']);
  const timeoutSeconds = Number(parameterOf(url, 'connect_timeout'));
  const common: SourceConfig = {
    user,
    database,
    // A function keeps the driver from sending this process's PGPASSWORD to whatever host a connection names.
    password: () => password || refuseWithoutPassword(connection),
    options: parameterOf(url, 'options'),
    ...(timeoutSeconds > 0 && { connectionTimeoutMillis: Math.min(timeoutSeconds, 3600) * 1000 }),
  };
  const ways = servers.flatMap((server) => waysTo(server, given, binding));
  const methods = authMethods(given);
  const wanted = choice(given, 'target_session_attrs', [...SESSION_KINDS, 'prefer-standby']) ?? 'any';
  const rounds = wanted === 'prefer-standby' ? (['standby', 'any'] as const) : [wanted];
  return rounds.flatMap((session) =>
    ways.map((way) => ({ ...common, ...way, demands: { channelBinding: binding === 'require', methods, session } })),
  );
}

function waysTo(
  { host, port, address }: PostgresTarget['servers'][number],
  given: Given,
  binding = 'disable',
): ClientConfig[] {
  const dialled = { host: address ?? host, port };
  const mode = dialled.host.startsWith('/') ? 'disable' : sslModeOf(given.connection, given.url);
  const sslnegotiation = choice(given, 'sslnegotiation', ['postgres', 'direct']) ?? 'postgres';
  if (sslnegotiation === 'direct' && SSL_MODES.indexOf(mode) < SSL_MODES.indexOf('require')) {
    throw invalid(given, 'has sslnegotiation=direct, which needs TLS', 'Add sslmode=require, or a stricter mode.');
  }
  if (binding === 'require' && mode === 'disable') {
    throw invalid(given, 'has channel_binding=require, which needs TLS', 'Connect over TCP, with sslmode=require.');
  }
  const plain = { ...dialled, sslnegotiation, ssl: false };
  if (mode === 'disable') return [plain];
  const ssl = { ...tlsOptions(given, mode), ...(address && (isIP(host) ? { host } : { servername: host })) };
  const secure = { ...plain, ssl, enableChannelBinding: binding !== 'disable' };
  if (binding === 'require') return [secure];
  if (mode === 'allow') return [plain, secure];
  return mode === 'prefer' ? [secure, plain] : [secure];
}

function refuseUnmetDemands(given: Given): void {
  choice(given, 'sslmode', SSL_MODES);
  choice(given, 'ssl', ['true', 'false', '1', '0', 'no-verify', ...SSL_MODES]);
  choice(given, 'requiressl', ['1', '0']);
  const beyondUs = [
    choice(given, 'gssencmode', ['disable', 'prefer', 'require']) === 'require' && 'gssencmode=require',
    choice(given, 'sslcertmode', ['disable', 'allow', 'require']) === 'require' && 'sslcertmode=require',
    choice(given, 'sslsni', ['1', '0']) === '0' && 'sslsni=0',
    given.url?.parameters.find(isUnmetDemand)?.name,
  ].find(Boolean);
  if (!beyondUs) return;
  const remedy = 'Correct its spelling, or take it out of the URL if the connection is safe without it.';
  throw invalid(given, `has the parameter ${beyondUs}, which Indexloom cannot honour`, remedy);
}

/** `require_auth` lists the methods that are allowed, or with `!` before each, those that are not. */
function authMethods(given: Given): Demands['methods'] {
  const listed = parameterOf(given.url, 'require_auth')?.split(',');
  if (!listed) return undefined;
  const sign = listed[0]?.startsWith('!') ? '!' : '';
  if (!listed.every((item) => AUTH_METHODS.some((method) => sign + method === item))) {
    const remedy = `List some of ${AUTH_METHODS.join(', ')}, with "!" before all of them or before none.`;
    throw invalid(given, 'has a require_auth that cannot be read', remedy);
  }
  return AUTH_METHODS.filter((method) => listed.includes(sign + method) === (sign === ''));
}

function tlsOptions(given: Given, mode: SslMode): ConnectionOptions {
  const ca = given.connection.ca?.trim() || read(given, 'sslrootcert', readText);
  if (ca && !ca.includes('-----BEGIN ')) {
    throw invalid(given, 'has a "ca" that is not PEM text', 'Paste the certificate, with its BEGIN and END lines.');
  }
  if (mode === 'verify-ca' && !ca) {
    throw invalid(given, 'uses sslmode=verify-ca but names no authority', 'Set "ca", or use verify-full.');
  }
  // As in libpq, a given authority is checked in every mode, and the host name only under verify-full.
  const rejectUnauthorized = mode === 'verify-full' || Boolean(ca);
  return {
    ca,
    rejectUnauthorized,
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
    crl: revocationLists(given, rejectUnauthorized),
    minVersion: choice(given, 'ssl_min_protocol_version', TLS_VERSIONS),
    maxVersion: choice(given, 'ssl_max_protocol_version', TLS_VERSIONS),
    ...(parameterOf(given.url, 'sslcertmode') !== 'disable' && {
      cert: read(given, 'sslcert', readText),
      key: read(given, 'sslkey', readText),
      passphrase: parameterOf(given.url, 'sslpassword'),
    }),
  };
}

function revocationLists(given: Given, isVerified: boolean): string[] | undefined {
  const inFolder = (folder: string): string =>
    readdirSync(folder)
      .filter((name) => /\.r\d+$/.test(name))
      .map((name) => readText(join(folder, name)))
      .join('\n');
  const texts = [read(given, 'sslcrl', readText), read(given, 'sslcrldir', inFolder)];
  if (texts.every((text) => text === undefined)) return undefined;
  if (!isVerified) {
    throw invalid(given, 'names revoked certificates but checks none', 'Set "ca", or use sslmode=verify-full.');
  }
  // Node reads only the first list of each text.
  const lists = texts.join('\n').match(/-----BEGIN X509 CRL-----[^-]+-----END X509 CRL-----/g);
  if (lists) return lists;
  throw invalid(given, 'has no revocation list in its sslcrl or sslcrldir', 'Give the lists as PEM files.');
}

function readText(path: string): string {
  return readFileSync(path, 'utf8');
}

function read(given: Given, parameter: string, reader: (path: string) => string): string | undefined {
  const path = parameterOf(given.url, parameter);
  try {
    return path && path !== 'system' ? reader(path) : undefined;
  } catch {
    throw invalid(given, `names the ${parameter} file ${path}, which cannot be read`, 'Correct the path.');
  }
}

function choice<const Value extends string>(given: Given, name: string, values: readonly Value[]): Value | undefined {
  const written = parameterOf(given.url, name);
  const value = values.find((candidate) => candidate === written);
  if (written === undefined || value) return value;
  throw invalid(given, `has the unknown ${name} "${written}"`, `Use one of: ${values.join(', ')}.`);
}

function refuseWithoutPassword({ name }: ResolvedConnection<'postgres'>): never {
  const message = `Postgres asks for a password, and connection "${name}" has none.`;
  throw new IndexloomError('source_authentication', message, { remedy: 'Add the password to the connection.' });
}

function invalid({ connection }: Given, fault: string, remedy: string): IndexloomError {
  return new IndexloomError('invalid_connection', `Connection "${connection.name}" ${fault}.`, { remedy });
}
