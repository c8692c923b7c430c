export interface JsonLine {
  depth: number;
  /** The object keys that lead to this line. Positions in arrays are left out. */
  names: string[];
  /** As written, with its quotes. */
  key?: string;
  /** A scalar as written, or a bracket. */
  value: string;
  comma: boolean;
}

const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")\s*:|"[^"\\]*(?:\\.[^"\\]*)*"|\[\s*\]|\{\s*\}|[[\]{},]|[^\s[\]{},"]+/g;

/** Lays JSON text out a value to a line. No value is parsed, so every digit and the order of keys survive. */
export function jsonLines(text: string, maxLines: number): JsonLine[] {
  const lines: JsonLine[] = [];
  const open: string[][] = [];
  let key: string | undefined;
  for (const [token, name] of text.matchAll(TOKEN)) {
    const last = lines.at(-1);
    if (name) key = name;
    else if (token === ',' && last) last.comma = true;
    else if (lines.length === maxLines) break;
    else if (token === '}' || token === ']') {
      const names = open.pop() ?? [];
      lines.push({ depth: open.length, names, value: token, comma: false });
    } else {
      const parent = open.at(-1) ?? [];
      const names = key ? [...parent, JSON.parse(key) as string] : parent;
      lines.push({ depth: open.length, names, key, value: token, comma: false });
      if (token === '{' || token === '[') open.push(names);
      key = undefined;
    }
  }
  return lines;
}

/** Picks the lines of the fields at these paths, such as `['reviews', 'stars']`. An empty path picks none. */
export function within(...paths: string[][]): (line: JsonLine) => boolean {
  return ({ names }) => paths.some((path) => path.length > 0 && path.every((name, at) => name === names[at]));
}
