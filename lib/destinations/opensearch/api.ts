import type { ResolvedConnection } from '@/lib/model/connections/connection';
import { FLAVOURS, type Flavour } from '@/lib/model/engines/opensearch/flavour';
import type { IndexloomError } from '@/lib/model/errors';
import { EngineRefusal, EngineUnavailable, type EngineWords } from '../failures';
import { Wire, type Server } from '../wire';
import { awsSigner } from './aws-signer';

export type ClusterConnection = ResolvedConnection<Flavour['type']>;

export interface Cause {
  type?: string;
  reason?: string;
  caused_by?: Cause;
  root_cause?: Cause[];
}

interface ErrorReply {
  error?: Cause | string;
  /** Amazon's front end spells it in both ways. */
  message?: string;
  Message?: string;
}

/** The way to an OpenSearch or an Elasticsearch cluster. */
export class Cluster extends Wire {
  readonly flavour: Flavour;
  private readonly openedAt = Date.now();
  private readonly writtenAt = new Map<string, number>();

  constructor(connection: ClusterConnection, timeoutMs: number) {
    const { type, url = '', ca, tlsVerify } = connection;
    const region = regionOf(connection);
    super({
      engine: FLAVOURS[type].label,
      url,
      timeoutMs,
      ...credentialsOf(connection),
      tls: { ca, rejectUnauthorized: tlsVerify ?? true },
      sign: region === undefined ? undefined : awsSigner(region),
      brand: type === 'elasticsearch' ? ['x-elastic-product', 'Elasticsearch'] : undefined,
      explain,
      diagnose: (label, words) => diagnose(connection, label, words),
    });
    this.flavour = FLAVOURS[type];
  }

  noteWrite(name: string): void {
    this.writtenAt.set(name, Date.now());
  }

  /** How long this process is known to have left the index alone. */
  quietMs(name: string): number {
    return Date.now() - (this.writtenAt.get(name) ?? this.openedAt);
  }
}

export function regionOf(connection: ClusterConnection): string | undefined {
  return 'aws' in connection ? connection.aws?.region : undefined;
}

export function apiKeyOf(connection: ClusterConnection): string | undefined {
  return 'apiKey' in connection ? connection.apiKey : undefined;
}

function credentialsOf(connection: ClusterConnection): Pick<Server, 'headers' | 'secret'> {
  const { username, password = '' } = connection;
  const encode = (text: string): string => Buffer.from(text).toString('base64');
  const apiKey = apiKeyOf(connection);
  // Elasticsearch gives a key both as `id:secret` and encoded.
  const encoded = apiKey?.includes(':') ? encode(apiKey) : apiKey;
  if (encoded) return { headers: { authorization: `ApiKey ${encoded}` }, secret: encoded };
  return username ? { headers: { authorization: `Basic ${encode(`${username}:${password}`)}` }, secret: password } : {};
}

function explain({ error, message, Message = message }: ErrorReply): Partial<EngineWords> {
  // Amazon goes on to quote the request's headers, which hold credentials.
  if (!error) return { message: Message?.split(/\n| Authorization=/)[0] };
  return typeof error === 'string' ? { message: error } : { code: error.type, message: reasonOf(error) };
}

export const AWS_DENIED = 'aws_denied';

const FROM_AWS =
  /^User: \S+ is not authorized|request signature|security token|^Signature |^Authorization header|^Credential should/;

function diagnose(connection: ClusterConnection, label: string, words: EngineWords): IndexloomError | undefined {
  const { status, code, message } = words;
  if (status === 403 && code === 'cluster_block_exception') {
    const remedy =
      'Amazon sets a block while disk or memory is short, and lifts it by itself. One that was set by hand is in `index.blocks`.';
    return new EngineUnavailable('engine_blocked', `${label} blocks writes for now: ${message}`, remedy);
  }
  if (status === 403 && !code && FROM_AWS.test(message)) {
    const remedy = regionOf(connection)
      ? "Check the region, the process's AWS credentials, and that the domain's access policy allows them es:ESHttp*."
      : 'The domain takes only requests that are signed for IAM. Set `aws: { region }` on the connection, in place of a password.';
    return new EngineRefusal(AWS_DENIED, `AWS denied access to ${label} (403: ${message}).`, remedy, words);
  }
  if (status === 401 && connection.type === 'elasticsearch' && connection.username) {
    const remedy = 'Check the user name and the password. Elasticsearch Serverless takes neither, and needs `apiKey`.';
    return new EngineRefusal('engine_denied', `${label} denied access (401: ${message}).`, remedy, words);
  }
  if (/not available when running in serverless mode/.test(message)) {
    const remedy =
      'Elasticsearch Serverless has no `shards`, `replicas` or `routing`, and takes few settings. Remove what it names.';
    return new EngineRefusal('engine_refused', `${label} refused the request (${status}: ${message}).`, remedy, words);
  }
}

/** The outer reason says where, and the inner ones why. */
export function reasonOf({ reason = '', caused_by: inner, root_cause: roots }: Cause): string {
  const deeper = inner ?? roots?.[0];
  const why = deeper ? reasonOf(deeper) : '';
  return reason?.includes(why) ? reason : [reason, why].filter(Boolean).join(': ');
}

/**
 * A bulk request creates a missing index, with guessed types, unless it is told to require an alias. So a staging
 * index is written through this one.
 */
export function writeAlias(stagingName: string): string {
  return `${stagingName}_write`;
}
