import { Readable } from 'node:stream';
import type { z } from 'zod';
import type { Role } from '@/lib/model/access';
import { successStatus, type Endpoint } from '@/lib/model/api/endpoint';
import { IndexloomError } from '@/lib/model/errors';
import type { Store } from '@/lib/store/store';
import { identify } from '../access/identify';
import { requireRole, type Context } from '../context';
import { errorResponse } from './error-response';
import { assertKnownHost, assertSameSite } from './origin';
import { readInput, type Input } from './read-input';
import { webLog } from './web-log';
import { webStore } from './web-store';

/** The reply of an endpoint that `produces` text. With a `filename`, browsers save it. */
export interface TextReply {
  text: string | AsyncIterable<string | Uint8Array>;
  filename?: string;
}

type Result<E extends Endpoint> = E extends { response: infer Schema extends z.ZodType }
  ? z.input<Schema>
  : E extends { produces: string }
    ? TextReply
    : unknown;

/** An endpoint with nothing to send may give `Headers`, to set a cookie or to redirect. */
type Operation<Caller, E extends Endpoint> = (caller: Caller, input: Input<E>) => Promise<Result<E>> | Result<E>;

export type RouteHandler = (request: Request, route: { params: Promise<unknown> }) => Promise<Response>;

/** A route for a signed-in user or an API key. The role is checked before the body is read. */
export function handle<E extends Endpoint & { role: Role }>(endpoint: E, operate: Operation<Context, E>): RouteHandler {
  return route(endpoint, operate, async (store, request) => {
    const actor = await identify(store, request.headers);
    if (!actor) {
      throw new IndexloomError('not_signed_in', 'You are not signed in, or the API key is not valid.', {
        remedy: 'Sign in, or send an API key in the header "Authorization: Bearer KEY".',
      });
    }
    requireRole({ store, actor }, endpoint.role);
    return { store, actor };
  });
}

export function handlePublic<E extends Endpoint & { role: 'public' }>(
  endpoint: E,
  operate: Operation<Store, E>,
): RouteHandler {
  return route(endpoint, operate, (store) => Promise.resolve(store));
}

function route<Caller, E extends Endpoint>(
  endpoint: E,
  operate: Operation<Caller, E>,
  admit: (store: Store, request: Request) => Promise<Caller>,
): RouteHandler {
  const respond: RouteHandler = async (request, { params }) => {
    assertKnownHost(request.headers);
    assertSameSite(request);
    const caller = await admit(webStore(), request);
    return toResponse(endpoint, await operate(caller, await readInput(endpoint, request, await params)));
  };
  return async (request, segment) => {
    const start = performance.now();
    const response = await respond(request, segment).catch(errorResponse);
    response.headers.set('cache-control', 'no-store');
    const durationMs = Math.round(performance.now() - start);
    webLog.debug({ method: endpoint.method, path: endpoint.path, status: response.status, durationMs }, 'request');
    return response;
  };
}

function toResponse(endpoint: Endpoint, result: unknown): Response {
  const status = successStatus(endpoint);
  if (endpoint.response) return Response.json(endpoint.response.parse(result), { status });
  if (!endpoint.produces) return new Response(null, { status, headers: result instanceof Headers ? result : {} });

  const { text, filename } = result as TextReply;
  const headers = new Headers({ 'content-type': `${endpoint.produces}; charset=utf-8` });
  if (filename) {
    const name = encodeURIComponent(filename).replace(/['()*]/g, '_');
    headers.set('content-disposition', `attachment; filename*=UTF-8''${name}`);
  }
  const body = Readable.toWeb(Readable.from(text, { objectMode: false })) as ReadableStream;
  return new Response(body, { status, headers });
}
