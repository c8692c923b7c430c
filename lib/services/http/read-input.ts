import { z } from 'zod';
import type { Endpoint } from '@/lib/model/api/endpoint';
import { assertNoErrors, IndexloomError } from '@/lib/model/errors';
import { checkShape } from '@/lib/model/file/check-shape';

/** Room for the largest pipeline file once it is escaped as a JSON string. */
const MAX_BODY_BYTES = 5 * 1024 * 1024;
const MAX_PUBLIC_BODY_BYTES = 16 * 1024;

type Parsed<E, Part extends string> =
  E extends Record<Part, infer Schema extends z.ZodType> ? z.output<Schema> : undefined;

export interface Input<E extends Endpoint> {
  params: Parsed<E, 'params'>;
  query: Parsed<E, 'query'>;
  body: Parsed<E, 'body'>;
  request: Request;
}

export async function readInput<E extends Endpoint>(endpoint: E, request: Request, path: unknown): Promise<Input<E>> {
  const params = endpoint.params?.safeParse(path);
  if (params?.error) throw new IndexloomError('not_found', 'Nothing has that id.');
  const query = endpoint.query && parse(endpoint.query, queryOf(endpoint.query, new URL(request.url).searchParams));
  const limit = endpoint.role === 'public' ? MAX_PUBLIC_BODY_BYTES : MAX_BODY_BYTES;
  const body = endpoint.body && parse(endpoint.body, await readJson(request, limit));
  return { params: params?.data, query, body, request } as Input<E>;
}

function parse(schema: z.ZodType, value: unknown): unknown {
  const checked = checkShape(schema, value);
  assertNoErrors(checked.problems ?? [], 'invalid_request');
  return checked.value;
}

function isList(schema: z.core.$ZodType): boolean {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return isList(schema.unwrap());
  return schema instanceof z.ZodArray;
}

/** A list is written by repeating its key. */
function queryOf({ shape }: z.ZodObject, search: URLSearchParams): unknown {
  return Object.fromEntries(
    Object.entries<z.core.$ZodType>(shape)
      .filter(([key]) => search.has(key))
      .map(([key, schema]) => [key, isList(schema) ? search.getAll(key) : search.get(key)]),
  );
}

async function readJson({ body }: Request, limit: number): Promise<unknown> {
  let bytes = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > limit) throw new IndexloomError('body_too_large', `The request's body is over ${limit / 1024} KiB.`);
      controller.enqueue(chunk);
    },
  });
  const text = await new Response(body?.pipeThrough(limiter)).text();
  try {
    return JSON.parse(text.trim() || '{}');
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new IndexloomError('invalid_request', "The request's body is not valid JSON.");
  }
}
