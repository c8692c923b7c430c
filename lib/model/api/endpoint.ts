import { z } from 'zod';
import type { Role } from '../access';

export const API_ROOT = '/api/v1';

/** All that is said of one operation. Its route, its entry in the OpenAPI document and the browser's call follow. */
export interface Endpoint {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Below `API_ROOT`, with parameters in braces. */
  path: `/${string}`;
  summary: string;
  description?: string;
  /** The least role that may call it. */
  role: Role | 'public';
  params?: z.ZodObject;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Replies are parsed with it, so a key that it does not name is never sent. */
  response?: z.ZodType;
  /** The media type of a reply that is not JSON. */
  produces?: string;
  /** Default: 200, or 204 when there is nothing to send. */
  status?: 201 | 202 | 303;
}

export function endpoint<const Declared extends Endpoint>(declared: Declared): Declared {
  return declared;
}

export function successStatus({ status, response, produces }: Endpoint): number {
  return status ?? (response || produces ? 200 : 204);
}

/** What the caller of an endpoint gets back. */
export type Reply<E extends Endpoint> = E extends { response: infer Schema extends z.ZodType }
  ? z.output<Schema>
  : E extends { produces: string }
    ? string
    : void;

/** A service gives a `Date`; the caller gets ISO 8601 text. */
export const timestamp = z
  .union([z.date(), z.string()])
  .transform((moment) => new Date(moment).toISOString())
  .pipe(z.iso.datetime());

export const uuidParams = z.object({ id: z.uuid() });

/** A positive whole number in a path or a query. */
export const wholeNumber = z.coerce.number().int().positive();
