// A fixed locale, so that every worker cuts in the same places.
const [SENTENCES, WORDS, GRAPHEMES] = (['sentence', 'word', 'grapheme'] as const).map(
  (granularity) => new Intl.Segmenter('en', { granularity }),
) as [Intl.Segmenter, Intl.Segmenter, Intl.Segmenter];

/** Whether a sentence or a word ends at a place depends on what follows. */
const LOOK_AHEAD = 100;

/** From the best kind of place for a cut to the worst. Each gives its last one at or before `limit`. */
const CUTS: ((text: string, limit: number) => number)[] = [
  (text, limit) => endOfLast(/\n[^\S\n]*\n|\u2029/g, text, limit),
  (text, limit) => startOf(SENTENCES, text, limit),
  (text, limit) => endOfLast(/[^\S\u00a0]/g, text, limit),
  (text, limit) => startOf(WORDS, text, limit),
  (text, limit) => startOf(GRAPHEMES, text, limit),
  // One character as a reader sees it can be longer than a passage. Even then no surrogate pair is parted.
  (text, limit) => limit - Number(text.codePointAt(limit - 1)! > 0xffff),
];

function startOf(segmenter: Intl.Segmenter, text: string, position: number): number {
  return segmenter.segment(text).containing(position)?.index ?? text.length;
}

function endOfLast(pattern: RegExp, text: string, limit: number): number {
  const last = [...text.slice(0, limit).matchAll(pattern)].at(-1);
  return last ? last.index + last[0].length : 0;
}

function skipSpace(text: string, from: number): number {
  const space = /\s*/y;
  space.lastIndex = from;
  return space.test(text) ? space.lastIndex : from;
}

/** Gives at least one passage. Each look is at one passage's worth of text, so the time grows with the length. */
export function* splitText(whole: string, maxCharacters: number, overlap = 0): Generator<string> {
  const text = whole.trim();
  // The passage begins at `start`, and what the last one did not have at `fresh`.
  for (let [start, fresh] = [0, 0]; ;) {
    if (text.length - start <= maxCharacters) return yield text.slice(start);
    // Space at the end of a passage is dropped, so it need not fit.
    const limit = skipSpace(text, start + maxCharacters) - start;
    const window = text.slice(start, start + limit + LOOK_AHEAD);
    const cut = CUTS.reduce((found, last) => (found > fresh - start ? found : last(window, limit)), 0);
    if (cut <= fresh - start) {
      // The overlap leaves no room for anything new.
      start = fresh;
      continue;
    }
    const passage = window.slice(0, cut).trimEnd();
    yield passage;
    fresh = skipSpace(text, start + cut);
    const repeated = overlapStart(passage, overlap);
    start = repeated < passage.length ? start + repeated : fresh;
  }
}

/** Where the whole words that fit in the overlap begin. A passage is never repeated whole. */
function overlapStart(passage: string, overlap: number): number {
  const earliest = Math.max(passage.length - overlap, 1);
  if (earliest >= passage.length) return passage.length;
  const space = passage.slice(earliest - 1).search(/\s/);
  if (space >= 0) return skipSpace(passage, earliest - 1 + space);
  const { index, segment } = WORDS.segment(passage).containing(earliest)!;
  return index === earliest ? index : index + segment.length;
}
