import { z } from 'zod';
import { envReference, setting } from '../definition/primitives';
import {
  cloudUrl,
  isAwsRegion,
  isHostList,
  looksLikeAddress,
  parseEngineHosts,
  parseHttpUrl,
  parsePostgresUrl,
} from './address';

export const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type SslMode = (typeof SSL_MODES)[number];

export const POSTGRES_URL_ADVICE =
  'Write it as postgres://user:password@host:5432/database, and percent-encode any of @ / ? # % & = in its parts.';
export const HTTP_URL_ADVICE =
  'Write it as https://host:port, and percent-encode any of @ / ? # % , \\ in a password inside it.';

export const CLOUD_ID_ADVICE = 'Copy it whole from the page of the deployment in Elastic Cloud.';

/** Text that cannot be read may hold a password anywhere, so it is refused, and never quoted. */
function readable(read: (text: string) => unknown, message: string): z.ZodUnion<[z.ZodString, typeof envReference]> {
  return z.union([z.string().refine((text) => text.trim() === '' || read(text), message), envReference]);
}

const optionalSetting = setting.optional();
const postgresUrl = readable(parsePostgresUrl, `The URL cannot be read. ${POSTGRES_URL_ADVICE}`).optional();
const httpUrl = readable(parseHttpUrl, `The URL cannot be read. ${HTTP_URL_ADVICE}`).optional();
const engineHosts = readable(parseEngineHosts, `The host cannot be read. ${HTTP_URL_ADVICE}`);
const hostNames = readable(
  isHostList,
  'The host cannot be read. Give only its name, and put a whole address in "url".',
);
const plainName = readable((text) => !looksLikeAddress(text), 'Give only the name, and put a whole address in "url".');

const cloudId = readable(cloudUrl, `The cloud id cannot be read. ${CLOUD_ID_ADVICE}`);
const awsRegion = readable(isAwsRegion, 'Give the name of a region, such as eu-west-1.');

const clusterKeys = {
  url: httpUrl,
  username: plainName.optional(),
  password: optionalSetting,
  tlsVerify: z.boolean().optional(),
  ca: optionalSetting,
};

export const connectionSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('postgres'),
    url: postgresUrl,
    host: hostNames.optional(),
    port: z.int().min(1).max(65_535).optional(),
    user: plainName.optional(),
    password: optionalSetting,
    database: plainName.optional(),
    sslMode: z.enum(SSL_MODES).optional(),
    /** A certificate authority, as PEM text. */
    ca: optionalSetting,
  }),
  z.strictObject({
    type: z.literal('opensearch'),
    ...clusterKeys,
    /** Signs requests, with credentials from AWS's usual chain. */
    aws: z.strictObject({ region: awsRegion }).optional(),
  }),
  z.strictObject({
    type: z.literal('elasticsearch'),
    ...clusterKeys,
    cloudId: cloudId.optional(),
    apiKey: optionalSetting,
  }),
  z.strictObject({ type: z.literal('meilisearch'), url: httpUrl, apiKey: optionalSetting }),
  z.strictObject({ type: z.literal('typesense'), hosts: z.array(engineHosts).optional(), apiKey: optionalSetting }),
  z.strictObject({ type: z.literal('stdout'), pretty: z.boolean().optional() }),
]);

export type Connection = z.infer<typeof connectionSchema>;
export type ConnectionType = Connection['type'];
export type EngineType = Exclude<ConnectionType, 'postgres'>;

type Literal<Value> = Value extends { env: string }
  ? never
  : Value extends object
    ? { [Key in keyof Value]: Literal<Value[Key]> }
    : Value;
type Resolve<Config> = { [Key in keyof Config]: Literal<Config[Key]> } & { name: string };

/** A connection with its references read and its name attached. It holds secrets, so it stays in its process. */
export type ResolvedConnection<Type extends ConnectionType = ConnectionType> = Type extends unknown
  ? Resolve<Extract<Connection, { type: Type }>>
  : never;

/** The outcome of testing a connection. A step after a failed one is `skipped`. */
export const connectionTestSchema = z.object({
  ok: z.boolean(),
  version: z.string().optional(),
  steps: z.array(
    z.object({
      name: z.enum(['reachable', 'authenticated', 'readable', 'writable']),
      status: z.enum(['ok', 'failed', 'skipped']),
      message: z.string().optional(),
      remedy: z.string().optional(),
    }),
  ),
});
export type ConnectionTest = z.infer<typeof connectionTestSchema>;
