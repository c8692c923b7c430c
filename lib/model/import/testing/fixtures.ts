import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export function fixturePath(name: string): string {
  return join(import.meta.dirname, name);
}

export function fixture(name: string): { name: string; text: string } {
  return { name, text: readFileSync(fixturePath(name), 'utf8') };
}

export const LIBRARY_SQL = fixture('library.sql').text;
