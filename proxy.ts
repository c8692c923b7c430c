import { NextResponse, type NextRequest } from 'next/server';
import { toReport } from '@/lib/model/errors';
import { assertKnownHost } from '@/lib/services/http/origin';

/** The API guards itself, and a proxy in front of it would buffer every body. */
export const config = { matcher: '/((?!api/|_next/static/).*)' };

function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : ''}`,
    // The editor, the charts and the popovers position themselves with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function proxy(request: NextRequest): Response {
  try {
    assertKnownHost(request.headers);
  } catch (error) {
    const { message, remedy } = toReport(error);
    return new Response(`${message}\n${remedy}\n`, { status: 421 });
  }
  const nonce = btoa(crypto.randomUUID());
  const policy = contentSecurityPolicy(nonce);
  const headers = new Headers(request.headers);
  // Next finds the nonce for its own scripts in this request header.
  headers.set('content-security-policy', policy);
  headers.set('x-nonce', nonce);
  headers.set('x-page', request.nextUrl.pathname + request.nextUrl.search);
  return NextResponse.next({ request: { headers }, headers: { 'content-security-policy': policy } });
}
