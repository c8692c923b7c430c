import { cloudUrl } from '@/lib/model/connections/address';
import { SSL_MODES, type Connection, type ConnectionType } from '@/lib/model/connections/connection';
import type { Setting } from '@/lib/model/definition/primitives';
import { engineOf } from '@/lib/model/engines/engine-of';

type KeyOf<Type extends ConnectionType> = Exclude<keyof Extract<Connection, { type: Type }>, 'type'>;

export interface FieldSpec<Key = string> {
  key: Key;
  label: string;
  control: 'text' | 'secret' | 'pem' | 'list' | 'port' | 'choice' | 'switch' | 'region';
  placeholder?: string;
  hint?: string;
  choices?: readonly string[];
  /** What a switch means when its key is left out. */
  initially?: boolean;
  /** The folded section that it sits in. */
  section?: string;
  half?: boolean;
}

const CA = {
  key: 'ca',
  label: 'Certificate authority',
  control: 'pem',
  placeholder: '-----BEGIN CERTIFICATE-----',
  hint: 'PEM text, for a server whose certificate a private authority signed.',
  section: 'TLS',
} as const;
const TLS_VERIFY = {
  key: 'tlsVerify',
  label: "Verify the server's certificate",
  control: 'switch',
  initially: true,
  section: 'TLS',
} as const;

const PART = { section: 'Host, user and password as separate fields', half: true };

/** The form of each type of connection: one field for every key. */
export const FIELDS: { [Type in ConnectionType]: FieldSpec<KeyOf<Type>>[] } = {
  postgres: [
    {
      key: 'url',
      label: 'URL',
      control: 'text',
      placeholder: 'postgres://user:password@host:5432/database',
      hint: 'A password in the URL is stored encrypted, and never shown again.',
    },
    { key: 'host', label: 'Host', control: 'text', ...PART },
    { key: 'port', label: 'Port', control: 'port', placeholder: '5432', ...PART },
    { key: 'user', label: 'User', control: 'text', ...PART },
    { key: 'password', label: 'Password', control: 'secret', ...PART },
    { key: 'database', label: 'Database', control: 'text', hint: 'A field wins over its part of the URL.', ...PART },
    { key: 'sslMode', label: 'SSL mode', control: 'choice', choices: SSL_MODES, section: 'TLS' },
    CA,
  ],
  opensearch: [
    { key: 'url', label: 'URL', control: 'text', placeholder: 'https://localhost:9200' },
    { key: 'username', label: 'User name', control: 'text', half: true },
    { key: 'password', label: 'Password', control: 'secret', half: true },
    {
      key: 'aws',
      label: 'AWS region',
      control: 'region',
      placeholder: 'eu-west-1',
      hint: "Signs requests with the AWS credentials of Indexloom's own processes, in place of a password.",
      section: 'Amazon OpenSearch Service',
    },
    TLS_VERIFY,
    CA,
  ],
  elasticsearch: [
    { key: 'url', label: 'URL', control: 'text', placeholder: 'https://localhost:9200' },
    { key: 'cloudId', label: 'Cloud ID', control: 'text', hint: 'For Elastic Cloud, in place of the URL.' },
    { key: 'apiKey', label: 'API key', control: 'secret', hint: 'The encoded one. Serverless takes nothing else.' },
    { key: 'username', label: 'User name', control: 'text', half: true, section: 'A password in place of the key' },
    { key: 'password', label: 'Password', control: 'secret', half: true, section: 'A password in place of the key' },
    TLS_VERIFY,
    CA,
  ],
  meilisearch: [
    { key: 'url', label: 'URL', control: 'text', placeholder: 'http://localhost:7700' },
    { key: 'apiKey', label: 'API key', control: 'secret', hint: 'Leave it empty for a server with no master key.' },
  ],
  typesense: [
    { key: 'hosts', label: 'Host', control: 'list', placeholder: 'localhost:8108 or https://search.example.com' },
    { key: 'apiKey', label: 'API key', control: 'secret' },
  ],
  stdout: [
    {
      key: 'pretty',
      label: 'Indent the JSON',
      control: 'switch',
      hint: "Documents go to the worker's standard output.",
    },
  ],
};

export const CONNECTION_TYPES = Object.keys(FIELDS) as ConnectionType[];

export function typeLabel(type: ConnectionType): string {
  return type === 'postgres' ? 'PostgreSQL' : engineOf(type).label;
}

function inWords(setting: Setting | number | undefined): string {
  return typeof setting === 'object' ? `$${setting.env}` : String(setting ?? '');
}

/** Where a connection points, in one line. */
export function addressInWords(settings: Connection): string {
  if (settings.type === 'stdout') return 'standard output';
  if (settings.type === 'typesense') return (settings.hosts ?? []).map(inWords).join(', ');
  if ('cloudId' in settings && settings.cloudId)
    return cloudUrl(inWords(settings.cloudId)) ?? inWords(settings.cloudId);
  if (settings.type !== 'postgres' || !settings.host) return inWords(settings.url);
  const { host, port = 5432, database } = settings;
  return [`${inWords(host)}:${port}`, inWords(database)].filter(Boolean).join('/');
}
