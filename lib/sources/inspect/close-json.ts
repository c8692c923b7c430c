/** A string, with its closing quote captured if it has one, or one character of structure. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*(")?\\?|[[\]{},:]/gs;

/** Closes the beginning of a JSON text, so that it is valid again. A text value that was cut ends in an ellipsis. */
export function closeJson(beginning: string): string {
  const closers: string[] = [];
  let end = 0;
  let inValue = false;
  const closed = (text: string): string => text + closers.toReversed().join('');

  for (const { 0: token, 1: whole, index } of beginning.matchAll(TOKEN)) {
    if (token.startsWith('"')) {
      if (whole || !inValue) continue;
      const text = token.replace(/\\u[0-9a-f]{4}|\\[^u]|(\\.{0,4}$)/gis, (escape, partial) => (partial ? '' : escape));
      return closed(`${beginning.slice(0, index)}${text}…"`);
    }
    if (token === '{' || token === '[') closers.push(token === '{' ? '}' : ']');
    if (token === '}' || token === ']') closers.pop();
    if (token !== ':') end = token === ',' ? index : index + 1;
    inValue = token === ':' || closers.at(-1) === ']';
  }
  return closed(beginning.slice(0, end));
}
