import { afterAll, beforeAll } from 'vitest';
import { createTestDatabase, uniqueName, type TestDatabase } from '@/lib/local/testing';
import type { Field } from '@/lib/model/definition/field';
import { indexSchema, type IndexEntry } from '@/lib/model/definition/pipeline';
import { isRejection, type Rejection } from '@/lib/model/documents/document';
import { PLAIN_ENCODING, type Encoding } from '@/lib/model/documents/encoding';
import { formatPath } from '@/lib/model/problem';
import type { Selection } from '@/lib/sources/feed';
import { withStages } from '@/lib/sources/stages/with-stages';
import { bindEntry } from '../bind/bind-entry';
import type { BoundEntry } from '../catalog/bound-entry';
import { checkEntry } from '../check/check-entry';
import { openDatabase, type Database } from '../connection/database';
import { feedOf } from '../postgres-source';
import { quoteText } from '../quote';

export interface Outcome {
  key: string;
  id: string;
  /** Absent for a rejection. */
  json?: string;
  rejection?: Rejection;
}

/** How Typesense differs from the other engines. */
export const SPARSE: Encoding = { ...PLAIN_ENCODING, nulls: 'omit', timeFormat: 'unix', point: 'array' };

export function sourceAt(url: string, maxConnections?: number): Database {
  return openDatabase({ type: 'postgres', name: 'library', url }, { purpose: 'test', maxConnections });
}

/** Builds as a run does, with the worker's stages. */
export async function collect(
  source: Database,
  bound: BoundEntry,
  encoding: Encoding,
  selection: Selection,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for await (const batch of withStages(feedOf(source, bound), bound.entry).build(encoding, selection)) {
    for (const built of batch) {
      const { key, id } = built;
      outcomes.push(
        isRejection(built) ? { key, id, rejection: built } : { key, id, json: Buffer.from(built.body).toString() },
      );
    }
  }
  return outcomes;
}

/** One database for the tests of a file, with short ways to build from it. */
export function useDatabase(sql?: string) {
  let database: TestDatabase;
  let source: Database;
  beforeAll(async () => {
    database = await createTestDatabase(sql);
    source = sourceAt(database.url);
  });
  afterAll(async () => {
    await source.close();
    await database.drop();
  });

  const bind = (entry: IndexEntry) => bindEntry(source, indexSchema.parse(entry));
  const build = async (entry: IndexEntry, encoding: Partial<Encoding> = {}, selection: Selection = {}) =>
    collect(source, await bind(entry), { ...PLAIN_ENCODING, ...encoding }, selection);
  /** Parsed documents in key order, with the code in place of each that is rejected. */
  const documents = async (entry: IndexEntry, encoding?: Partial<Encoding>) =>
    (await build(entry, encoding)).map(({ json, rejection }) => (json ? JSON.parse(json) : rejection!.code));
  const check = async (entry: IndexEntry) => checkEntry(source, await bind(entry));

  /** A new table whose column `v` holds these values, in the order of `id`. */
  async function tableOf(type: string, values: (string | null)[]): Promise<string> {
    const table = uniqueName();
    const rows = values.map((value, at) => `(${at + 1}, ${value === null ? 'null' : quoteText(value)})`);
    await database.query(`create table ${table} (id int primary key, v ${type}); insert into ${table} values ${rows}`);
    return table;
  }

  return {
    get database() {
      return database;
    },
    get source() {
      return source;
    },
    query: (text: string) => database.query(text),
    bind,
    build,
    documents,
    check,
    tableOf,
    /** Each problem as its severity, its code and its place. */
    findings: async (entry: IndexEntry) =>
      (await check(entry)).map(({ severity, code, path }) => `${severity} ${code} ${formatPath(path)}`),
    /** The JSON text that a field makes of each value of a column, or the code of its rejection. */
    async convert(type: string, values: (string | null)[], field: object, encoding?: Partial<Encoding>) {
      const entry = { table: await tableOf(type, values), fields: [{ name: 'v', ...field } as Field] };
      const built = await build(entry, encoding);
      return built.map(({ json, rejection }) => json?.slice('{"v":'.length, -1) ?? rejection!.code);
    },
    /** One field's value in each document of a table. */
    values: async (table: string, field: object, encoding?: Partial<Encoding>) =>
      (await documents({ table, fields: [{ name: 'v', ...field } as Field] }, encoding)).map((document) => document.v),
  };
}
