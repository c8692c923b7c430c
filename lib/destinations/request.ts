import { randomUUID } from 'node:crypto';
import { sumBy } from 'es-toolkit';
import type { Operation } from './writer';

const NEWLINE = 10;

export type Query = Record<string, string | number | boolean | undefined>;

export interface RequestOptions {
  query?: Query;
  /** Sent as JSON. */
  json?: object;
  /** Sent as it is. Documents go this way, since parsing them would round big numbers. */
  body?: Uint8Array;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** The path is already escaped, and is added to the path of the server's URL. */
export type WireRequest = [
  method: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  options?: RequestOptions,
];

/** Tags a path's template, so that each name or id in it stays one segment. */
export function escaped(parts: TemplateStringsArray, ...names: string[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

/** Leaves out the parameters that are undefined. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${encodeURIComponent(value)}`,
  );
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}

/** Lines in one buffer, each copied once. */
export function ndjson(lines: (string | Uint8Array)[]): Buffer {
  const buffer = Buffer.allocUnsafe(sumBy(lines, (line) => Buffer.byteLength(line) + 1));
  let offset = 0;
  for (const line of lines) {
    if (typeof line === 'string') offset += buffer.write(line, offset);
    else {
      buffer.set(line, offset);
      offset += line.length;
    }
    buffer[offset++] = NEWLINE;
  }
  return buffer;
}

/** A document with one more member, written as JSON text, in front. */
export function withMember(document: Uint8Array, member: string): Buffer {
  const isEmpty = document.length === '{}'.length;
  return Buffer.concat([Buffer.from(`{${member}${isEmpty ? '' : ','}`), document.subarray(1)]);
}

export function bodyText(body: Uint8Array): string {
  return Buffer.from(body.buffer, body.byteOffset, body.length).toString();
}

const madeUpIds = new WeakMap<Operation, string>();

/** The id for a row without a key. A retry gets the same one, so that it does not add the row twice. */
export function madeUpId(operation: Operation): string {
  if (!madeUpIds.has(operation)) madeUpIds.set(operation, randomUUID());
  return madeUpIds.get(operation)!;
}
