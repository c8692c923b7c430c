import { attempt } from 'es-toolkit';

/**
 * Reads the addresses in connections. A password with an unescaped `/`, `?` or `@` leads a URL parser to take part of
 * it for a host or a path, so here every part must fit its own grammar, and text with two readings has none.
 */

/** The parts as they were written, so that printing them gives the text back. */
export interface Address {
  /** With its `://`, or empty. */
  scheme: string;
  user: string;
  password?: string;
  /** With their ports, and commas between them. */
  hosts: string;
  /** With its leading slash, or empty. */
  path: string;
  parameters: Parameter[];
}

export interface Parameter {
  name: string;
  /** Decoded. */
  value: string;
  text: string;
}

const MAX_LENGTH = 8192;
const PARTS = /^([a-z]+:\/\/)?(?:([^/?#]*)@)?([^/?#@]*)(\/[^?#@]*)?(?:\?(.*))?$/i;
const NAME = String.raw`[\p{L}\p{N}_.-]+`;
const HOST_AND_PORT = new RegExp(String.raw`^(\[[\da-f:.]+\]|${NAME}|%2f[\w%.~-]*|)(?::(\d{0,5}))?$`, 'iu');
const BARE_HOST = new RegExp(String.raw`^(${NAME}|[\da-f]*:[\da-f]*:[\da-f:.]*(%\w+)?|/[^=@]*)$`, 'iu');
/** An `=` outside a query belongs to another notation, as in `Host=db;Password=x`. */
const FOREIGN = /[=\p{Cc}]/u;

function parse(text: string): Address | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const [whole, scheme = '', credentials = '', hosts = '', path = '', query = ''] = PARTS.exec(text.trim()) ?? [];
  const [user = '', password] = credentials.split(/:(.*)/s);
  const written = query.split('&').filter(Boolean);
  if (whole === undefined || FOREIGN.test(user + path) || !written.every((item) => /^\w+=/.test(item)))
    return undefined;
  const parameters = written.map((item): Parameter => {
    const [name = '', value = ''] = [...new URLSearchParams(item)][0] ?? [];
    return { name, value, text: item };
  });
  const address = { scheme, user, password, hosts, path, parameters };
  const hasHosts = hosts.split(',').every((host) => splitHost(host) !== undefined);
  return hasHosts && !mayEndAPassword(address, query) ? address : undefined;
}

/** An `@` in the query may be the real end of a password, unless it is plainly inside a credential given there. */
function mayEndAPassword({ password, parameters }: Address, query: string): boolean {
  const holders = parameters.filter(({ text }) => text.includes('@'));
  if (holders.length === 0) return false;
  const isCredential = ({ name }: Parameter): boolean => name === 'user' || name === 'password';
  return password !== undefined || !holders.every(isCredential) || /@[^@&]*[/:?][^@]*$/.test(query);
}

/** libpq's form: https://www.postgresql.org/docs/current/libpq-connect.html#LIBPQ-CONNSTRING-URIS */
export function parsePostgresUrl(text: string): Address | undefined {
  const address = parse(text);
  if (!address || !/^postgres(ql)?:/i.test(address.scheme) || !/^(\/[^/]*\/*)?$/.test(address.path)) return undefined;
  const fits = ({ name, value, text }: Parameter): boolean => {
    if (address.parameters.some((other) => other.name === name && other.value !== value)) return false;
    if (name === 'host' || name === 'hostaddr') return isHostList(value);
    if (name === 'port') return value.split(',').every(isPort);
    return name === 'options' || name.endsWith('password') || !text.slice(name.length + 1).includes('=');
  };
  return address.parameters.every(fits) ? address : undefined;
}

export function parseHttpUrl(text: string): Address | undefined {
  const address = parseEngineHost(text);
  return address?.scheme ? address : undefined;
}

/** An HTTP URL whose scheme may be left out. */
function parseEngineHost(text: string): Address | undefined {
  const address = parse(text);
  if (!address || !/^(https?:\/\/)?$/i.test(address.scheme)) return undefined;
  // To HTTP's parser a backslash is a slash, which would end the host inside the password.
  const isPlain = /^[^,:][^,]*$/.test(address.hosts) && !/[\s:]/.test(address.path) && !text.includes('\\');
  const url = printAddress({ ...address, scheme: address.scheme || 'http://' });
  return isPlain && !address.parameters.some(({ text }) => text.includes('@')) && URL.canParse(url)
    ? address
    : undefined;
}

/** Hosts with commas between them. An item with credentials and no scheme may be the rest of a password. */
export function parseEngineHosts(text: string): Address[] | undefined {
  const items = text.split(',').filter((item) => item.trim() !== '');
  const addresses = items.map((item, position) =>
    position > 0 && item.includes('@') ? parseHttpUrl(item) : parseEngineHost(item),
  );
  return addresses.every((address) => address !== undefined) ? addresses : undefined;
}

export function printAddress({ scheme, user, password, hosts, path, parameters }: Address): string {
  const credentials = password === undefined ? user : `${user}:${password}`;
  const query = parameters.map(({ text }) => text).join('&');
  return `${scheme}${credentials && `${credentials}@`}${hosts}${path}${query && `?${query}`}`;
}

export function parameterOf(address: Address | undefined, name: string): string | undefined {
  return address?.parameters.find((parameter) => parameter.name === name)?.value || undefined;
}

/** One item of `hosts`, decoded. Either part may be empty. */
export function splitHost(text: string): { host: string; port: string } | undefined {
  const [whole, host = '', port = ''] = HOST_AND_PORT.exec(text) ?? [];
  return whole !== undefined && isPort(port) ? { host: decode(host.replace(/^\[|\]$/g, '')), port } : undefined;
}

/** Names, IP addresses and socket folders, with commas between them and no ports. */
export function isHostList(text: string): boolean {
  return text.split(',').every((host) => host.trim() === '' || BARE_HOST.test(host.trim()));
}

function isPort(text: string): boolean {
  return text === '' || (/^\d{1,5}$/.test(text) && Number(text) >= 1 && Number(text) <= 65_535);
}

/** A `%` that starts no valid escape stands for itself, as it does in many a pasted password. */
export function decode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/** The parameters of a Postgres URL that take effect. */
const HONOURED = `host hostaddr port dbname user password options connect_timeout target_session_attrs ssl sslmode
  requiressl sslrootcert sslcert sslkey sslpassword sslcertmode sslcrl sslcrldir sslsni sslnegotiation
  ssl_min_protocol_version ssl_max_protocol_version channel_binding require_auth gssencmode`.split(/\s+/);

/** Those of libpq and of other drivers that have no bearing on security, and are passed over. */
const HARMLESS = `application_name fallback_application_name client_encoding keepalives keepalives_idle
  keepalives_interval keepalives_count tcp_user_timeout load_balance_hosts sslcompression uselibpqcompat schema
  pgbouncer connection_limit pool_timeout supa`.split(/\s+/);

const SECRET_WORD = /pass|pwd|secret|token|key/i;
const SECURITY_WORD = /ssl|tls|gss|krb|auth|cert|bind|crypt|verif|trust|peer|secur|service/i;

function isKnown({ name }: Parameter): boolean {
  return HONOURED.includes(name) || HARMLESS.includes(name);
}

/** One that is needed to connect, and must not be shown. */
export function isSecretParameter({ name, value }: Parameter): boolean {
  return name === 'password' || name === 'sslpassword' || (name === 'options' && SECRET_WORD.test(value));
}

/** One that seems to ask for a protection, which connecting without it would silently withhold. */
export function isUnmetDemand(parameter: Parameter): boolean {
  return !isKnown(parameter) && (SECURITY_WORD.test(parameter.name) || SECRET_WORD.test(parameter.name));
}

/** Nothing is known of an unknown parameter, so it is hidden too. */
export function withoutSecrets(address: Address): Address {
  const parameters = address.parameters.filter((parameter) => isKnown(parameter) && !isSecretParameter(parameter));
  return { ...address, password: undefined, parameters };
}

/** Whether a user's or a database's name is really a connection string, pasted into the wrong place. */
export function looksLikeAddress(text: string): boolean {
  return /:\/\/|:[^:]*@|(password|pwd)\s*=/i.test(text);
}

/** The address in an Elastic Cloud id, which is `name:base64(domain$elasticsearch$kibana)`. Either part may have a port. */
export function cloudUrl(cloudId: string): string | undefined {
  const [, decoded] = attempt(() => atob(cloudId.trim().replace(/^.*:/s, '')));
  const [, domain, port, cluster, ownPort = port ?? ''] =
    /^([\w.-]+)(:\d+)?\$([\w-]+)(:\d+)?(?:\$|$)/.exec(decoded ?? '') ?? [];
  return domain && `https://${cluster}.${domain}${ownPort}`;
}

export function isAwsRegion(text: string): boolean {
  return /^[a-z]+(-[a-z]+)+-\d+$/.test(text.trim());
}
