import { snakeCase } from 'es-toolkit';
import type { Destination } from '../definition/destination';
import type { Setting } from '../definition/primitives';
import { IndexloomError } from '../errors';
import {
  cloudUrl,
  decode,
  isAwsRegion,
  isHostList,
  looksLikeAddress,
  parseEngineHosts,
  parseHttpUrl,
  parsePostgresUrl,
} from './address';
import {
  CLOUD_ID_ADVICE,
  connectionSchema,
  HTTP_URL_ADVICE,
  POSTGRES_URL_ADVICE,
  SSL_MODES,
  type Connection,
  type ResolvedConnection,
} from './connection';
import { hasPasswordIn } from './secrets';

export type Environment = Record<string, string | undefined>;

/** Where a setting belongs, which decides the variable that overrides it. */
interface Scope {
  name: string;
  env: Environment;
}

/** `search` and `apiKey` give `INDEXLOOM_CONN_SEARCH_API_KEY`. */
export function overrideVariable(connectionName: string, key: string): string {
  return `INDEXLOOM_CONN_${connectionName.replace(/[^A-Za-z0-9]/g, '_')}_${snakeCase(key)}`.toUpperCase();
}

const OVERRIDABLE_KEYS = [
  ...connectionSchema.options.flatMap(({ shape }) => Object.keys(shape)),
  'indexPrefix',
  'awsRegion',
];

/** The pairs of override variables, under the old name and the new, whose values differ. */
export function overridesChangedByRename(from: string, to: string, env: Environment): [string, string][] {
  return [...new Set(OVERRIDABLE_KEYS)]
    .filter((key) => override({ name: from, env }, key) !== override({ name: to, env }, key))
    .map((key) => [overrideVariable(from, key), overrideVariable(to, key)]);
}

/** A reference always reads its variable; a literal, or nothing, gives way to the override variable. Empty is absent. */
function read({ name, env }: Scope, key: string, setting: Setting | undefined): string | undefined {
  const value = typeof setting === 'object' ? variable(env, setting.env) : (override({ name, env }, key) ?? setting);
  if (typeof setting === 'object' && value === undefined) {
    throw new IndexloomError('unset_variable', `${setting.env} is not set, and "${name}" takes its ${key} from it`, {
      remedy: `Set ${setting.env} in the environment of each Indexloom process that uses this connection.`,
    });
  }
  // Spaces may be part of a password; the line end that a file leaves on it is not.
  return (key === 'password' ? value?.replace(/\r?\n$|\r$/, '') : value?.trim()) || undefined;
}

/** The destination with its `indexPrefix` as a literal. */
export function resolveDestination(destination: Destination, env: Environment): Destination & { indexPrefix?: string } {
  const indexPrefix = read({ name: destination.connection, env }, 'indexPrefix', destination.indexPrefix);
  return { ...destination, indexPrefix };
}

export function resolveConnection<Config extends Connection>(
  name: string,
  connection: Config,
  env: Environment,
): ResolvedConnection<Config['type']>;
export function resolveConnection(name: string, connection: Connection, env: Environment): ResolvedConnection {
  const scope = { name, env };
  switch (connection.type) {
    case 'postgres':
      return resolvePostgres(scope, connection);
    case 'opensearch':
      return resolveOpenSearch(scope, connection);
    case 'elasticsearch':
      return resolveElasticsearch(scope, connection);
    case 'meilisearch':
      return {
        name,
        type: 'meilisearch',
        url: httpUrl(scope, connection.url),
        apiKey: read(scope, 'apiKey', connection.apiKey),
      };
    case 'typesense':
      return {
        name,
        type: 'typesense',
        hosts: hosts(scope, connection.hosts ?? []),
        apiKey: read(scope, 'apiKey', connection.apiKey) ?? missing(scope, 'apiKey', connection.apiKey),
      };
    case 'stdout':
      return { name, type: 'stdout', pretty: flag(scope, 'pretty') ?? connection.pretty };
  }
}

/** What OpenSearch and Elasticsearch share. A part wins over the same part of the URL. */
function resolveCluster(
  scope: Scope,
  connection: Extract<Connection, { type: 'opensearch' | 'elasticsearch' }>,
  url: string,
): Omit<ResolvedConnection<'opensearch'>, 'type' | 'aws'> {
  const inUrl = parseHttpUrl(url);
  return {
    name: scope.name,
    url,
    username: plainName(scope, 'username', connection.username) ?? (decode(inUrl?.user ?? '') || undefined),
    password: read(scope, 'password', connection.password) ?? (decode(inUrl?.password ?? '') || undefined),
    tlsVerify: flag(scope, 'tlsVerify') ?? connection.tlsVerify,
    ca: read(scope, 'ca', connection.ca),
  };
}

function resolveOpenSearch(
  scope: Scope,
  connection: Extract<Connection, { type: 'opensearch' }>,
): ResolvedConnection<'opensearch'> {
  const url = httpUrl(scope, connection.url);
  if (/\.aoss(-fips)?\.(.+\.)?(amazonaws\.com|on\.aws)$/.test(new URL(url).hostname)) {
    const message = `"${scope.name}" is a collection of Amazon OpenSearch Serverless, which lacks the refresh, scroll and delete-by-query calls that Indexloom needs`;
    throw new IndexloomError('unsupported_engine', message, { remedy: 'Use a domain of Amazon OpenSearch Service.' });
  }
  const cluster = resolveCluster(scope, connection, url);
  const setting = connection.aws?.region;
  const region = read(scope, 'awsRegion', setting) ?? (connection.aws && missing(scope, 'awsRegion', setting));
  if (region && !isAwsRegion(region)) invalid(scope, 'awsRegion', 'a region such as eu-west-1', setting);
  if (region && cluster.username) conflicting(scope, 'aws', 'username');
  return { ...cluster, type: 'opensearch', ...(region && { aws: { region } }) };
}

function resolveElasticsearch(
  scope: Scope,
  connection: Extract<Connection, { type: 'elasticsearch' }>,
): ResolvedConnection<'elasticsearch'> {
  const cloudId = read(scope, 'cloudId', connection.cloudId);
  if (cloudId && read(scope, 'url', connection.url)) conflicting(scope, 'url', 'cloudId');
  const url = cloudId
    ? (cloudUrl(cloudId) ?? invalid(scope, 'cloudId', 'a cloud id', connection.cloudId, CLOUD_ID_ADVICE))
    : httpUrl(scope, connection.url);
  const cluster = resolveCluster(scope, connection, url);
  const apiKey = read(scope, 'apiKey', connection.apiKey);
  if (apiKey && cluster.username) conflicting(scope, 'apiKey', 'username');
  return { ...cluster, type: 'elasticsearch', apiKey };
}

function resolvePostgres(
  scope: Scope,
  connection: Extract<Connection, { type: 'postgres' }>,
): ResolvedConnection<'postgres'> {
  const url = postgresUrl(scope, connection.url);
  const common = {
    name: scope.name,
    type: 'postgres' as const,
    url,
    sslMode: choice(scope, 'sslMode', SSL_MODES) ?? connection.sslMode,
    ca: read(scope, 'ca', connection.ca),
  };
  if (url && typeof connection.url !== 'object' && override(scope, 'url')) {
    const hasPassword = hasPasswordIn(common, 'url');
    return { ...common, password: hasPassword ? undefined : read(scope, 'password', connection.password) };
  }
  const host = read(scope, 'host', connection.host);
  if (!url && !host) missing(scope, 'url', connection.url);
  if (host && !isHostList(host)) invalid(scope, 'host', 'a host name', connection.host);
  return {
    ...common,
    host,
    port: port(scope) ?? connection.port,
    user: plainName(scope, 'user', connection.user),
    password: read(scope, 'password', connection.password),
    database: plainName(scope, 'database', connection.database),
  };
}

function variable(env: Environment, name: string): string | undefined {
  return Object.hasOwn(env, name) ? env[name] : undefined;
}

/** An empty override counts as unset, since that is what a compose file passes for a variable that nobody set. */
function override({ name, env }: Scope, key: string): string | undefined {
  const value = variable(env, overrideVariable(name, key));
  return value?.trim() ? value : undefined;
}

function plainName(scope: Scope, key: string, setting: Setting | undefined): string | undefined {
  const name = read(scope, key, setting);
  return name && looksLikeAddress(name) ? invalid(scope, key, 'a name', setting) : name;
}

function httpUrl(scope: Scope, setting: Setting | undefined): string {
  const url = read(scope, 'url', setting) ?? missing(scope, 'url', setting);
  if (!parseHttpUrl(url)) invalid(scope, 'url', 'an http:// or https:// URL', setting, HTTP_URL_ADVICE);
  return withoutTrailingSlash(url);
}

function postgresUrl(scope: Scope, setting: Setting | undefined): string | undefined {
  const url = read(scope, 'url', setting);
  if (url && !parsePostgresUrl(url)) invalid(scope, 'url', 'a postgres:// URL', setting, POSTGRES_URL_ADVICE);
  return url?.replace(/^([^/]+\/\/[^/?]*\/[^/?]+)\/+(?=\?|$)/, '$1');
}

/** One variable may list several hosts, with commas between them. */
function hosts(scope: Scope, settings: Setting[]): string[] {
  const listed = (settings.length > 0 ? settings : [undefined])
    .flatMap((setting) => {
      const text = read(scope, 'hosts', setting) ?? '';
      return parseEngineHosts(text)
        ? text.split(',')
        : invalid(scope, 'hosts', 'a list of hosts', setting, HTTP_URL_ADVICE);
    })
    .map((host) => withoutTrailingSlash(host.trim()))
    .filter((host) => host !== '');
  return listed.length > 0 ? [...new Set(listed)] : missing(scope, 'hosts', settings[0]);
}

function withoutTrailingSlash(url: string): string {
  return url.replace(/(?<!\/)\/+$/, '');
}

function port(scope: Scope): number | undefined {
  const text = override(scope, 'port')?.trim();
  if (text === undefined) return undefined;
  const isPort = /^[1-9]\d*$/.test(text) && Number(text) <= 65_535;
  return isPort ? Number(text) : invalid(scope, 'port', 'a number from 1 to 65535');
}

function choice<Value extends string>(scope: Scope, key: string, values: readonly Value[]): Value | undefined {
  const text = override(scope, key)?.trim().toLowerCase();
  if (text === undefined) return undefined;
  return values.find((value) => value === text) ?? invalid(scope, key, `one of ${values.join(', ')}`);
}

function flag(scope: Scope, key: string): boolean | undefined {
  const text = choice(scope, key, ['true', 'false']);
  return text === undefined ? undefined : text === 'true';
}

function missing({ name }: Scope, key: string, setting: Setting | undefined): never {
  const isReference = typeof setting === 'object';
  const cause = isReference ? `: ${setting.env} is empty` : '';
  throw new IndexloomError('incomplete_connection', `The connection "${name}" has no ${key}${cause}`, {
    remedy: isReference ? `Give ${setting.env} a value.` : `Give it one, or set ${overrideVariable(name, key)}.`,
  });
}

function conflicting({ name }: Scope, one: string, other: string): never {
  throw new IndexloomError('invalid_connection', `The connection "${name}" has both ${one} and ${other}`, {
    remedy: 'Remove one of them.',
  });
}

/** Says where the value came from and never what it is, since it may hold a password. */
function invalid(scope: Scope, key: string, expected: string, setting?: Setting, advice = ''): never {
  const overridden = override(scope, key) && overrideVariable(scope.name, key);
  const source = typeof setting === 'object' ? setting.env : overridden;
  const subject = `The ${key} of the connection "${scope.name}"${source ? `, read from ${source},` : ''}`;
  throw new IndexloomError('invalid_connection', `${subject} is not ${expected}`, {
    remedy: `Correct ${source ?? `the connection's ${key}`}. ${advice}`.trim(),
  });
}

export function positiveSetting(env: Environment, name: string, fallback: number): number {
  const value = Number(env[name]?.trim() || fallback);
  if (Number.isInteger(value) && value > 0) return value;
  throw new IndexloomError('invalid_setting', `${name} must be a whole number above zero.`);
}
