import { isIP } from 'node:net';
import { IndexloomError } from '@/lib/model/errors';

/** Where users reach the app, when a proxy stands in front of it. */
export function publicUrl(): URL | undefined {
  const text = process.env.INDEXLOOM_PUBLIC_URL?.trim();
  if (!text) return undefined;
  if (/^https?:\/\//i.test(text) && URL.canParse(text) && new URL(text).pathname === '/') return new URL(text);
  throw new IndexloomError('not_configured', `INDEXLOOM_PUBLIC_URL is "${text}", which is not the root of a site.`, {
    remedy: 'Give a scheme and a host with no path, such as https://indexloom.example.com.',
  });
}

/** Where the sender of a request finds the app. */
export function ownOrigin({ headers }: Request): string {
  const sent = headers.get('origin');
  const isOwn = sent !== null && (headers.get('sec-fetch-site') ?? 'same-origin') === 'same-origin';
  return publicUrl()?.origin ?? (isOwn ? sent : `http://${headers.get('host')}`);
}

/** Completes a link, so that this request's sender can pass it on. */
export function withUrl<Link extends { path: string }>(link: Link, request: Request): Link & { url: string } {
  return { ...link, url: ownOrigin(request) + link.path };
}

function hostnameOf(host: string): string {
  const url = `http://${host.trim()}`;
  return URL.canParse(url) ? new URL(url).hostname : '';
}

/** DNS rebinding needs a name that the attacker controls, so addresses and the names that we were given are safe. */
export function assertKnownHost(headers: Headers): void {
  const name = hostnameOf(headers.get('host') ?? '');
  const listed = (process.env.INDEXLOOM_ALLOWED_HOSTS ?? '').split(',').filter(Boolean).map(hostnameOf);
  if (isIP(name.replace(/^\[|\]$/g, ''))) return;
  if (name && ['localhost', publicUrl()?.hostname, ...listed].includes(name)) return;
  throw new IndexloomError('unknown_host', `Indexloom does not answer to the name "${name}".`, {
    remedy: 'Set INDEXLOOM_PUBLIC_URL to the address that users open, or add the name to INDEXLOOM_ALLOWED_HOSTS.',
  });
}

/** Browsers say where a write comes from, and pages cannot forge that. Other clients hold no ambient cookies. */
export function assertSameSite({ method, headers }: Request): void {
  if (method === 'GET' || method === 'HEAD') return;
  const [site, origin, host] = [headers.get('sec-fetch-site'), headers.get('origin'), headers.get('host')];
  const ownOrigins = [null, `http://${host}`, `https://${host}`, publicUrl()?.origin];
  if (site === null ? ownOrigins.includes(origin) : site === 'same-origin') return;
  throw new IndexloomError('cross_site', 'This request came from a page of another site, so it was refused.', {
    remedy: 'Behind a proxy, set INDEXLOOM_PUBLIC_URL to the address that users open.',
  });
}
