import type { IndexEntry, Pipeline } from './pipeline';

/** The entry and those that share its index, in the file's order. It counts even when it is disabled. */
export function sharingIndex({ indexes }: Pipeline, entry: IndexEntry): IndexEntry[] {
  return indexes.filter(
    (other) => other === entry || (other.enabled !== false && other.index !== undefined && other.index === entry.index),
  );
}
