/** Enforces what a URL may demand of a server and the driver does not check. */
import type pg from 'pg';
import { IndexloomError, PassingError } from '@/lib/model/errors';

export const AUTH_METHODS = ['password', 'md5', 'gss', 'sspi', 'scram-sha-256', 'oauth', 'none'] as const;
export const SESSION_KINDS = ['any', 'read-write', 'read-only', 'primary', 'standby'] as const;

type AuthMethod = (typeof AUTH_METHODS)[number];

export interface Demands {
  /** `channel_binding=require`. */
  channelBinding: boolean;
  /** Those that `require_auth` allows. */
  methods?: AuthMethod[];
  /** `target_session_attrs`. */
  session: (typeof SESSION_KINDS)[number];
}

const ANSWER_MS = 10_000;

/**
 * Connects, and hangs up before the password is sent if the server asks for it in a way that is not allowed.
 * The messages: https://www.postgresql.org/docs/current/protocol-flow.html#PROTOCOL-FLOW-START-UP
 */
export async function signIn(client: pg.Client, { channelBinding, methods }: Demands): Promise<void> {
  const { connection } = client;
  let refusal: IndexloomError | undefined;
  let method: AuthMethod = 'none';
  let isProven = false;

  function refuse(demand: string, fault: string): void {
    refusal ??= new IndexloomError('source_authentication', `The connection has ${demand}, but ${fault}.`, {
      remedy: `Check that this is the right server and how pg_hba.conf signs the role in, or take ${demand} out of the URL.`,
    });
    connection.stream.destroy();
  }
  function check(asked: AuthMethod, bindable = false): void {
    method = asked;
    const how = asked === 'none' ? 'asks for no password' : `asks for ${asked} authentication`;
    if (methods && !methods.includes(asked)) refuse('require_auth', `Postgres ${how}`);
    if (channelBinding && !bindable) refuse('channel_binding=require', `Postgres ${how}, with no channel binding`);
  }

  // These run before the driver's own listeners, which it adds on connecting.
  connection.on('authenticationCleartextPassword', () => check('password'));
  connection.on('authenticationMD5Password', () => check('md5'));
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) =>
    check('scram-sha-256', mechanisms.includes('SCRAM-SHA-256-PLUS')),
  );
  // The driver fails the connection when the proof in this message is wrong, but not when the message is left out.
  connection.on('authenticationSASLFinal', () => (isProven = true));
  connection.once('readyForQuery', () => {
    if (method === 'none') check('none');
    if (method !== 'scram-sha-256' || isProven || !(channelBinding || methods)) return;
    refuse(
      channelBinding ? 'channel_binding=require' : 'require_auth',
      'Postgres did not prove that it knows the password',
    );
  });

  await client.connect().catch((error: Error) => {
    if (channelBinding && error.message === 'The server does not support SSL connections') {
      refusal = new IndexloomError(
        'source_tls',
        'The connection has channel_binding=require, but Postgres offers no TLS.',
        {
          remedy: 'Turn on ssl in the server, or take channel_binding=require out of the URL.',
        },
      );
    }
    throw refusal ?? error;
  });
  if (refusal) throw refusal;
}

/** During a failover no server may be of the kind for a while, so the failure is a passing one. */
export async function assertSessionKind(client: pg.Client, { session }: Demands): Promise<void> {
  if (session === 'any') return;
  const timer = setTimeout(() => client.connection.stream.destroy(), ANSWER_MS);
  const { rows } = await client
    .query<Record<'role' | 'access', string>>(
      `select case when pg_is_in_recovery() then 'standby' else 'primary' end as role,
        case current_setting('transaction_read_only') when 'on' then 'read-only' else 'read-write' end as access`,
    )
    .finally(() => clearTimeout(timer));
  const { role, access } = rows[0]!;
  if (session === role || session === access) return;
  throw new PassingError(
    'source_unreachable',
    `Postgres is a ${access} ${role}, and target_session_attrs asks for ${session}.`,
    {
      remedy: 'Wait for the failover to end, or correct the hosts or target_session_attrs in the URL.',
    },
  );
}
