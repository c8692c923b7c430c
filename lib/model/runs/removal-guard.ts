/** A small index may halve for innocent reasons. */
const MIN_GUARDED_DOCUMENTS = 100;

export interface Removal {
  /** Documents in the index now, and once the removal has been made. */
  before: number;
  after: number;
  maxShrink: number;
  /** The mapping or the source is not the one that filled the index. */
  changed: boolean;
}

/** The one rule for every way of losing documents that the source's log did not show. */
export function holdsBack({ before, after, maxShrink, changed }: Removal): boolean {
  if (before - after <= before * maxShrink) return false;
  return before >= MIN_GUARDED_DOCUMENTS || (after <= 0 && changed);
}
