const [QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = [...'"\\{}[]'].map((mark) =>
  mark.charCodeAt(0),
);

export interface Piece {
  /** The reply's text since the object before. */
  before: string;
  /** Absent in the last piece, which is what follows the last object. */
  object?: string;
}

/**
 * Cuts the objects that lie `depth` brackets deep out of a JSON reply as it arrives. Parsing a page of documents with
 * every digit kept takes ten times as long, and needs the whole page in memory.
 */
export async function* splitJson(
  chunks: AsyncIterable<string> | Iterable<string>,
  depth: number,
): AsyncGenerator<Piece[]> {
  let [level, inString, escaped] = [0, false, false];
  let [before, held] = ['', ''];
  for await (const chunk of chunks) {
    const pieces: Piece[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at += 1) {
      const code = chunk.charCodeAt(at);
      if (inString) {
        inString = escaped || code !== QUOTE;
        escaped = !escaped && code === BACKSLASH;
      } else if (code === QUOTE) inString = true;
      else if (code === OPEN_LIST) level += 1;
      else if (code === CLOSE_LIST) level -= 1;
      else if (code === OPEN_OBJECT && level++ === depth) {
        before = held + chunk.slice(start, at);
        [held, start] = ['', at];
      } else if (code === CLOSE_OBJECT && --level === depth) {
        pieces.push({ before, object: held + chunk.slice(start, at + 1) });
        [held, start] = ['', at + 1];
      }
    }
    held += chunk.slice(start);
    if (pieces.length > 0) yield pieces;
  }
  yield [{ before: held }];
}
