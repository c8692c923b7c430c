// Documents are cut into pieces of their own text, and not parsed: that keeps every digit, and most values are only moved.

/** JSON text. */
export type Raw = string;

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5c, 0x2c, 0x3a];

function endOfString(json: Raw, start: number): number {
  for (let end = json.indexOf('"', start + 1); end > 0; end = json.indexOf('"', end + 1)) {
    let slashes = 0;
    while (json.charCodeAt(end - slashes - 1) === BACKSLASH) slashes += 1;
    if (slashes % 2 === 0) return end;
  }
  return json.length;
}

/** The items of an array, or an object's keys and values in turn. */
export function piecesOf(json: Raw): Raw[] {
  const pieces: Raw[] = [];
  let [start, depth] = [1, 0];
  for (let at = 1; at < json.length - 1; at += 1) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = endOfString(json, at);
    else if (code === 0x5b || code === 0x7b) depth += 1;
    else if (code === 0x5d || code === 0x7d) depth -= 1;
    else if (depth === 0 && (code === COMMA || code === COLON)) {
      pieces.push(json.slice(start, at).trim());
      start = at + 1;
    }
  }
  const last = json.slice(start, -1).trim();
  return last ? [...pieces, last] : pieces;
}

/** A string's own text, or else the JSON as it stands. */
export function textIn(json: Raw): string {
  if (json[0] !== '"') return json;
  return json.includes('\\') ? (JSON.parse(json) as string) : json.slice(1, -1);
}

export function membersOf(json: Raw): Map<string, Raw> {
  const [pieces, members] = [piecesOf(json), new Map<string, Raw>()];
  for (let at = 0; at < pieces.length; at += 2) members.set(textIn(pieces[at]!), pieces[at + 1]!);
  return members;
}

/** The values in an array, however deep, or the one value. Nulls are left out. */
export function itemsIn(json: Raw | undefined): Raw[] {
  if (json === undefined || json === 'null') return [];
  return json[0] === '[' ? piecesOf(json).flatMap(itemsIn) : [json];
}

/** An attribute or a dotted path, whose own name may have dots too. A path through an array gives an array. */
export function valueIn(members: Map<string, Raw>, path: string): Raw | undefined {
  const own = members.get(path);
  if (own !== undefined) return own === 'null' ? undefined : own;
  for (let dot = path.indexOf('.'); dot > 0; dot = path.indexOf('.', dot + 1)) {
    const outer = members.get(path.slice(0, dot));
    const objects = itemsIn(outer).filter((item) => item[0] === '{');
    const found = objects.map((object) => valueIn(membersOf(object), path.slice(dot + 1)));
    if (outer?.[0] === '[') return `[${found.flatMap(itemsIn).join(',')}]`;
    if (found[0] !== undefined) return found[0];
  }
  return undefined;
}
