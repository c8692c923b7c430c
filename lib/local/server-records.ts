import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { IndexloomError } from '@/lib/model/errors';
import { writePrivateFile } from './home';

const recordSchema = z.object({ port: z.int(), key: z.string(), pid: z.int().positive().optional() });
export type ServerRecord = z.infer<typeof recordSchema>;

const recordsSchema = z.object({
  postgres: recordSchema.optional(),
  meilisearch: recordSchema.optional(),
  /** The processes that are using the servers. */
  users: z.array(z.int().positive()).default([]),
});
export type ServerRecords = z.infer<typeof recordsSchema>;

const FILE = 'servers.json';

/** Ports last from start to start: connections hold them, and an index's owner is recorded by server address. */
export async function readRecords(home: string): Promise<ServerRecords> {
  const path = join(home, FILE);
  try {
    return recordsSchema.parse(existsSync(path) ? JSON.parse(await readFile(path, 'utf8')) : {});
  } catch (cause) {
    throw new IndexloomError('home_unusable', `${path} cannot be read: ${(cause as Error).message}`, {
      remedy: 'Restore that file, or set INDEXLOOM_HOME to another folder to start afresh.',
      cause,
    });
  }
}

export function writeRecords(home: string, records: ServerRecords): Promise<void> {
  return writePrivateFile(join(home, FILE), `${JSON.stringify(records, null, 2)}\n`);
}
