import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import type { ClientConfig } from 'pg';
import { parse } from 'pg-connection-string';
import { SSL_MODES, type ResolvedConnection } from '@/lib/model/connection';
import { IndexloomError } from '@/lib/model/errors';

type SslMode = (typeof SSL_MODES)[number];

const URL_REMEDY =
  'Write it as postgres://user:password@host:5432/database, and percent-encode any of @ / ? # % in the password.';

/** What to try in turn: `prefer` and `allow` try with TLS and without. A part wins over the same part of the URL. */
export function clientConfigs(connection: ResolvedConnection<'postgres'>): ClientConfig[] {
  const { address, parameters } = parseUrl(connection);
  const host = connection.host?.trim() || address.host;
  if (!host) throw invalid(connection, 'has neither a URL nor a host', 'Set "url", or "host" and the other parts.');
  const password = connection.password || address.password;
  const config: ClientConfig = {
    host,
    port: connection.port ?? (Number(address.port) || 5432),
    user: connection.user?.trim() || address.user || 'postgres',
    // A function keeps the driver from sending this process's PGPASSWORD to whatever host a connection names.
    password: () => password || refuseWithoutPassword(connection),
    options: parameters.get('options') ?? undefined,
  };
  config.database = connection.database?.trim() || address.database || config.user;

  const mode = host.startsWith('/') ? 'disable' : sslModeOf(connection, parameters);
  const plain = { ...config, ssl: false };
  if (mode === 'disable') return [plain];
  const secure = { ...config, ssl: tlsOptions(connection, parameters, mode) };
  if (mode === 'allow') return [plain, secure];
  return mode === 'prefer' ? [secure, plain] : [secure];
}

interface ParsedUrl {
  address: Partial<ReturnType<typeof parse>>;
  parameters: URLSearchParams;
}

function parseUrl(connection: ResolvedConnection<'postgres'>): ParsedUrl {
  const url = connection.url?.trim();
  if (!url) return { address: {}, parameters: new URLSearchParams() };
  const [, base, path = '', query = ''] =
    /^(postgres(?:ql)?:\/\/[^/?#]*(?:\/([^/?#@]*))?)\/?(?:\?((?:\w+=[^&]*&?)*))?$/i.exec(url) ?? [];
  const malformed = invalid(connection, 'has a URL that cannot be read', URL_REMEDY);
  if (!base) throw malformed;
  const parameters = new URLSearchParams(query);
  // The driver gives the TLS parameters other meanings than libpq does, so it never sees them.
  const rest = new URLSearchParams([...parameters].filter(([name]) => !name.startsWith('ssl')));
  try {
    // The driver would leave a slash or a question mark in the database's name encoded.
    const database = parameters.get('dbname') ?? decodeURIComponent(path);
    return { address: { ...parse(`${base}?${rest}`), database }, parameters };
  } catch {
    throw malformed;
  }
}

/** Where the URL and `sslMode` disagree the stricter wins, so that neither can weaken the other unnoticed. */
function sslModeOf(connection: ResolvedConnection<'postgres'>, parameters: URLSearchParams): SslMode {
  const implied = parameters.get('sslrootcert') === 'system' ? 'verify-full' : null;
  const written = parameters.get('sslmode') ?? implied ?? (parameters.get('ssl') === 'true' ? 'require' : null);
  if (written !== null && !SSL_MODES.some((mode) => mode === written)) {
    throw invalid(connection, `has the unknown sslmode "${written}"`, `Use one of: ${SSL_MODES.join(', ')}.`);
  }
  return SSL_MODES.findLast((mode) => mode === written || mode === connection.sslMode) ?? 'prefer';
}

function tlsOptions(
  connection: ResolvedConnection<'postgres'>,
  parameters: URLSearchParams,
  mode: SslMode,
): ConnectionOptions {
  const file = (parameter: string): string | undefined => {
    const path = parameters.get(parameter);
    try {
      return path && path !== 'system' ? readFileSync(path, 'utf8') : undefined;
    } catch {
      throw invalid(connection, `names the ${parameter} file ${path}, which cannot be read`, 'Correct the path.');
    }
  };
  const ca = connection.ca?.trim() || file('sslrootcert');
  if (ca && !ca.includes('-----BEGIN ')) {
    throw invalid(
      connection,
      'has a "ca" that is not PEM text',
      'Paste the certificate, with its BEGIN and END lines.',
    );
  }
  if (mode === 'verify-ca' && !ca) {
    throw invalid(connection, 'uses sslmode=verify-ca but names no authority', 'Set "ca", or use verify-full.');
  }
  const options = { ca, cert: file('sslcert'), key: file('sslkey') };
  if (mode === 'verify-full') return { ...options, rejectUnauthorized: true };
  // As in libpq, a given authority is checked in every mode, and the host name only under verify-full.
  return { ...options, rejectUnauthorized: Boolean(ca), checkServerIdentity: () => undefined };
}

function refuseWithoutPassword({ name }: ResolvedConnection<'postgres'>): never {
  throw new IndexloomError(
    'source_authentication',
    `Postgres asks for a password, and connection "${name}" has none.`,
    {
      remedy: 'Add the password to the connection.',
    },
  );
}

function invalid({ name }: ResolvedConnection<'postgres'>, fault: string, remedy: string): IndexloomError {
  return new IndexloomError('invalid_connection', `Connection "${name}" ${fault}.`, { remedy });
}
