// Calls an endpoint over HTTP, for the browser and for commands with `--server`.
import type { z } from 'zod';
import { errorReportSchema, IndexloomError, PassingError } from '../errors';
import { API_ROOT, type Endpoint, type Reply } from './endpoint';

/** A URL's values are given as the service will see them. One that is null is left out. */
type UrlValues<Schema extends z.ZodType> = {
  [Key in keyof z.input<Schema>]: Key extends keyof z.output<Schema> ? z.output<Schema>[Key] | null : never;
};

export type Arguments<E extends Endpoint> = (E extends { params: infer Schema extends z.ZodType }
  ? { params: z.output<Schema> }
  : unknown) &
  (E extends { query: infer Schema extends z.ZodType } ? { query?: UrlValues<Schema> } : unknown) &
  (E extends { body: infer Schema extends z.ZodType } ? { body: z.input<Schema> } : unknown) &
  object;

interface AnyArguments {
  params?: Record<string, unknown>;
  query?: Record<string, unknown>;
  body?: unknown;
}

/** Also the `href` of a download. */
export function apiUrl<E extends Endpoint>(endpoint: E, values: Arguments<E>): string {
  const { params = {}, query = {} } = values as AnyArguments;
  const path = endpoint.path.replace(/\{(\w+)\}/g, (_, key: string) => encodeURIComponent(String(params[key])));
  const pairs = Object.entries(query).flatMap(([key, value]) => [value ?? []].flat().map((item) => [key, `${item}`]));
  return API_ROOT + path + (pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : '');
}

/** Throws `IndexloomError`, so `toReport` gives what the server said. */
export async function requestApi<E extends Endpoint>(
  origin: string,
  endpoint: E,
  values: Arguments<E>,
  { headers, ...init }: Pick<RequestInit, 'signal' | 'redirect'> & { headers?: Record<string, string> },
): Promise<Reply<E>> {
  const { body } = values as AnyArguments;
  const response = await fetch(origin + apiUrl(endpoint, values), {
    ...init,
    method: endpoint.method,
    headers: { ...headers, ...(body !== undefined && { 'content-type': 'application/json' }) },
    body: JSON.stringify(body),
  }).catch((cause: unknown) => {
    const remedy = 'Check your network, and that Indexloom is running.';
    throw new PassingError('offline', `Indexloom cannot be reached${origin && ` at ${origin}`}.`, { remedy, cause });
  });

  if (response.ok && !endpoint.response) return (endpoint.produces && (await response.text())) as Reply<E>;
  const reply: unknown = await response.json().catch(() => undefined);
  if (response.ok && reply !== undefined) return reply as Reply<E>;
  const report = errorReportSchema.safeParse(reply).data;
  if (!report)
    throw new PassingError(
      'bad_gateway',
      `The server answered with status ${response.status}, and not as Indexloom does.`,
    );
  const { code, message, ...details } = report;
  throw new IndexloomError(code, message, details);
}
