import type { Environment } from '@/lib/model/connections/resolve';
import { IndexloomError } from '@/lib/model/errors';

const VARIABLES = ['INDEXLOOM_OIDC_ISSUER', 'INDEXLOOM_OIDC_CLIENT_ID', 'INDEXLOOM_OIDC_CLIENT_SECRET'];

export const DISCOVERY_PATH = '/.well-known/openid-configuration';

export interface OidcSettings {
  /** With no slash at its end. */
  issuer: string;
  clientId: string;
  clientSecret: string;
}

/** Nothing when single sign-on is off. */
export function oidcSettings(env: Environment = process.env): OidcSettings | undefined {
  const values = VARIABLES.map((name) => env[name]?.trim() ?? '');
  const unset = VARIABLES.filter((_, position) => !values[position]);
  if (unset.length === VARIABLES.length) return undefined;
  if (unset.length > 0) {
    throw new IndexloomError('not_configured', `Single sign-on also needs ${unset.join(' and ')}.`, {
      remedy: 'Set all three of its variables for the web process, or none.',
    });
  }
  const [issuer = '', clientId = '', clientSecret = ''] = values;
  const url = isSecureUrl(issuer) ? new URL(issuer) : undefined;
  if (!url || url.username || url.password || url.search || url.hash) {
    // It is not quoted, since the secret may have been put there by mistake.
    throw new IndexloomError('not_configured', 'INDEXLOOM_OIDC_ISSUER is not the address of an issuer.', {
      remedy: 'Give an https address with no password or query, such as https://login.example.com/realms/staff.',
    });
  }
  return { issuer: plainIssuer(url.href.replace(DISCOVERY_PATH, '')), clientId, clientSecret };
}

/** Providers differ on the last slash, and people copy it or leave it out. */
export function plainIssuer(address: string): string {
  return (URL.canParse(address) ? new URL(address).href : address).replace(/\/+$/, '');
}

/** The client's secret and the provider's keys cross a network only under TLS. */
export function isSecureUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname } = new URL(text);
  return protocol === 'https:' || (protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname));
}
