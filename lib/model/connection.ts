import { z } from 'zod';
import { setting } from './primitives';

export const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;

const optionalSetting = setting.optional();

export const connectionSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('postgres'),
    url: optionalSetting,
    host: optionalSetting,
    port: z.int().min(1).max(65_535).optional(),
    user: optionalSetting,
    password: optionalSetting,
    database: optionalSetting,
    sslMode: z.enum(SSL_MODES).optional(),
    /** A certificate authority, as PEM text. */
    ca: optionalSetting,
  }),
  z.strictObject({
    type: z.literal('opensearch'),
    url: optionalSetting,
    username: optionalSetting,
    password: optionalSetting,
    tlsVerify: z.boolean().optional(),
    ca: optionalSetting,
  }),
  z.strictObject({ type: z.literal('meilisearch'), url: optionalSetting, apiKey: optionalSetting }),
  z.strictObject({ type: z.literal('typesense'), hosts: z.array(setting).optional(), apiKey: optionalSetting }),
  z.strictObject({ type: z.literal('stdout'), pretty: z.boolean().optional() }),
]);

export type Connection = z.infer<typeof connectionSchema>;
export type ConnectionType = Connection['type'];
export type EngineType = Exclude<ConnectionType, 'postgres'>;

type Literal<Value> = Value extends { env: string } ? never : Value extends (infer Item)[] ? Literal<Item>[] : Value;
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
