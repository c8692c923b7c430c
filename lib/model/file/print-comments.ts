/** Comments are found and put back by line, so they need no place in the data. */
import { CST, Lexer } from 'yaml';
import type { Comment } from '../definition/comments';
import type { Path } from '../errors';
import { readYaml } from './read-yaml';

/** A comment is about the outermost thing that starts on its line, or on the next line that starts one. */
export function readComments(text: string): Comment[] {
  const found = text.includes('#') ? commentLines(text) : [];
  if (found.length === 0) return [];
  const yaml = readYaml(text);
  const starts = new Map<number, Path>();
  const visit = (data: unknown, path: Path): void => {
    if (typeof data !== 'object' || data === null) return;
    for (const [key, child] of Array.isArray(data) ? data.entries() : Object.entries(data)) {
      const inner = [...path, key];
      const line = yaml.lineOf(inner);
      if (!starts.has(line)) starts.set(line, inner);
      visit(child, inner);
    }
  };
  visit(yaml.data, []);

  const lines = [...starts.keys()].sort((one, other) => one - other);
  let next = 0;
  return found.map(({ line, alone, text: written }): Comment => {
    while ((lines[next] ?? Infinity) <= line) next += 1;
    const path = starts.get(lines[alone ? next : next - 1] ?? 0);
    return { path: path ?? [], position: alone ? (path ? 'above' : 'end') : 'beside', text: written };
  });
}

function commentLines(text: string): { line: number; alone: boolean; text: string }[] {
  const found = [];
  let [line, alone, inScalar] = [1, true, false];
  for (const lexeme of new Lexer().lex(text.replace(/\r\n?/g, '\n'))) {
    // The lexer announces plain and block text, which may itself start with "#".
    const type: CST.TokenType | null = inScalar ? 'scalar' : CST.tokenType(lexeme);
    inScalar = !inScalar && lexeme === CST.SCALAR;
    if (type === 'comment') found.push({ line, alone, text: lexeme.replaceAll('\0', '').trimEnd() });
    line += lexeme.split('\n').length - 1;
    if (lexeme.endsWith('\n')) alone = true;
    else if (!['space', 'doc-mode', 'seq-item-ind', 'byte-order-mark'].includes(type ?? '')) alone = false;
  }
  return found;
}

/** A comment whose key is gone stands at the nearest thing around it. */
export function withComments(text: string, comments: Comment[]): string {
  if (comments.length === 0) return text;
  const yaml = readYaml(text);
  const lines = text.split('\n');
  const above = lines.map(() => '');
  for (const { path, position, text: written } of comments) {
    const at = position === 'end' ? lines.length - 1 : yaml.lineOf(path) - 1;
    if (position === 'beside') lines[at] += ` ${written}`;
    else above[at] += `${/^ */.exec(lines[at] ?? '')?.[0]}${written}\n`;
  }
  return lines.map((line, at) => above[at] + line).join('\n');
}
