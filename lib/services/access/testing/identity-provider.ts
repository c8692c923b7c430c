import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'indexloom', client_secret: 'a secret: with+signs/that%need=encoding' };
const LOGIN_PAGE = `<!doctype html><title>Provider</title><form method="post">
  <label>Account <input name="account"></label><button>Allow</button><button name="deny" value="yes">Deny</button></form>`;

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

/** A real OpenID provider on loopback. An account is named by its address, which is verified unless `claims` says otherwise. */
export async function startIdentityProvider(appUrl: string) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const claims = new Map<string, object>();
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${appUrl}/api/v1/session/oidc/callback`] }],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['for tests'] },
    claims: { email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, id) => ({
      accountId: id,
      claims: () => ({ sub: id, email: id, email_verified: true, ...claims.get(id) }),
    }),
  });

  /** Changes what the provider is about to answer at a path. */
  const alterations = new Map<string, (body: Record<string, string>) => object>();
  provider.use(async (context, next) => {
    await next();
    const alter = alterations.get(context.path);
    if (alter) context.body = alter(context.body as Record<string, string>);
  });

  async function logIn(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === 'GET') return void response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
    const form = new URLSearchParams(await text(request));
    if (form.has('deny')) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = form.get('account')!;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const serve = provider.callback();
  server.on('request', (request, response) =>
    (request.url!.startsWith('/interaction/') ? logIn : serve)(request, response),
  );

  return {
    issuer,
    claims,
    alterations,
    privateKey,
    env: {
      INDEXLOOM_OIDC_ISSUER: issuer,
      INDEXLOOM_OIDC_CLIENT_ID: CLIENT.client_id,
      INDEXLOOM_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    close: () => server.close().closeAllConnections(),
  };
}
