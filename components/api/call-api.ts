import type { z } from 'zod';
import { API_ROOT, type Endpoint, type Reply } from '@/lib/model/api/endpoint';
import { errorReportSchema, IndexloomError, PassingError } from '@/lib/model/errors';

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
export async function callApi<E extends Endpoint>(
  endpoint: E,
  values: Arguments<E>,
  signal?: AbortSignal,
): Promise<Reply<E>> {
  const { body } = values as AnyArguments;
  const response = await fetch(apiUrl(endpoint, values), {
    method: endpoint.method,
    signal,
    ...(body !== undefined && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }),
  }).catch((cause: unknown) => {
    const remedy = 'Check your network, and that Indexloom is running.';
    throw new PassingError('offline', 'Indexloom cannot be reached.', { remedy, cause });
  });
  if (!response.ok) throw await failureOf(response);
  if (endpoint.response) return response.json();
  return (endpoint.produces && (await response.text())) as Reply<E>;
}

async function failureOf(response: Response): Promise<IndexloomError> {
  const report = errorReportSchema.safeParse(await response.json().catch(() => undefined)).data;
  if (!report) return new PassingError('bad_gateway', `The server answered with status ${response.status}.`);
  const { code, message, ...details } = report;
  if (code === 'not_signed_in') {
    location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
  }
  return new IndexloomError(code, message, details);
}
