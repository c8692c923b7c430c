import { sumBy } from 'es-toolkit';
import { ExactNumber, type ExactJson } from '@/lib/model/documents/exact-json';
import { EngineUnavailable } from './failures';
import type { IndexedDocument } from './writer';

export const PAGE_LENGTH = 2_000_000;
export const MAX_PAGE_DOCUMENTS = 1000;
export const FIRST_PAGE_DOCUMENTS = 10;

/** How many documents to ask for next, so that pages stay near one size whatever the documents' own. */
export function nextPageSize(asked: number, page: IndexedDocument[]): number {
  const average = sumBy(page, (document) => document.body.length) / page.length || 1;
  return Math.min(Math.ceil(PAGE_LENGTH / average), asked * 4, MAX_PAGE_DOCUMENTS);
}

export function at(value: ExactJson | undefined, ...keys: string[]): ExactJson {
  return keys.reduce<ExactJson>(
    (inner, key) => (inner instanceof Map ? (inner.get(key) ?? null) : null),
    value ?? null,
  );
}

export function listAt(value: ExactJson, ...keys: string[]): ExactJson[] {
  const found = at(value, ...keys);
  return Array.isArray(found) ? found : [];
}

/** A string, or a number's digits. */
export function textAt(value: ExactJson, ...keys: string[]): string {
  const found = at(value, ...keys);
  return found instanceof ExactNumber ? found.text : String(found ?? '');
}

export function cutShort(server: string, name: string, how: string): EngineUnavailable {
  const remedy = 'Run again. If the index is being changed a great deal, wait for a quieter moment.';
  return new EngineUnavailable('read_cut_short', `${server} did not give all of "${name}": ${how}.`, remedy);
}
