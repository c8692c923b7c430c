import type { Field } from './field';
import { LIMITS } from './limits';
import type { IndexEntry } from './pipeline';

/** The source builds it as zero, and the stage that splits a row gives each passage its number. */
export const CHUNK_FIELD = {
  name: 'chunk',
  kind: 'constant',
  value: 0,
  type: 'integer',
  filterable: true,
} satisfies Field;

/** What a passage's id adds to its row's, at most. */
export const PASSAGE_ID_BYTES = passageId('', LIMITS.passages).length;

export function passageId(rowId: string, chunk: number): string {
  return `${rowId}_${chunk}`;
}

/** The id that the row would have, were it not split. */
export function rowIdOf({ split }: Pick<IndexEntry, 'split'>, id: string): string {
  return split ? id.replace(/_(0|[1-9]\d*)$/, '') : id;
}

/** The id of the first document of the same row, which is the one that a row's key gives. */
export function firstIdOf(entry: Pick<IndexEntry, 'split'>, id: string): string {
  const rowId = rowIdOf(entry, id);
  return rowId === id ? id : passageId(rowId, 0);
}
