import { Composer, isScalar, Lexer, Parser, type CST, type LineCounter, type ParsedNode, type YAMLError } from 'yaml';
import type { Problem } from '../errors';
import { errorAt } from '../problem';
import { MAX_NESTING, MAX_PROBLEMS, tooNested, type Checked } from './check-shape';

const ADVICE: Partial<Record<YAMLError['code'], [message: string, remedy: string]>> = {
  TAB_AS_INDENT: ['A tab is used to indent this line', 'YAML is indented with spaces only.'],
  TAG_RESOLVE_FAILED: ['A value starts with "!", which YAML reads as a tag', 'Put it in quotes.'],
  BLOCK_AS_IMPLICIT_KEY: [
    'A key stands where a value should',
    'Check the indentation, and quote text that holds ": ".',
  ],
};

/** What copying brings along. The parser's own errors for these point elsewhere, or name something else. */
const STRAYS: [pattern: RegExp, message: string, remedy: string][] = [
  [/^```/, 'This line is a Markdown code fence', 'Remove it, and the one that closes it.'],
  [/^[ \t]*\/\//, 'A comment cannot start with "//"', 'Start it with "#".'],
  [/(^ *|[:-])\u00a0/, 'This line has a no-break space, which YAML reads as a letter', 'Type a plain space there.'],
];

/** Runs the library's stages by hand, so that runaway nesting is refused as soon as it is read. */
export function parseSyntax(text: string, lines: LineCounter): Checked<ParsedNode> {
  const refuse = (problem: Problem, offset: number): Checked<ParsedNode> => ({
    problems: [{ ...problem, line: lines.linePos(offset).line }],
  });
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  for (const lexeme of new Lexer().lex(source)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > MAX_NESTING + 2) return refuse(tooNested([]), parser.offset);
  }
  tokens.push(...parser.end());

  // The library's own check for duplicate keys takes quadratic time.
  const [first, second] = new Composer({ uniqueKeys: false, schema: 'core', resolveKnownTags: false }).compose(
    tokens,
    true,
  );
  const errors = [
    ...(first?.errors ?? []),
    ...(first?.warnings ?? []).filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ];
  if (errors.length > 0) return { problems: blameStray(describeErrors(errors, lines), source) };
  if (second?.contents && !(isScalar(second.contents) && second.contents.value === null)) {
    const remedy = 'Keep one pipeline in each file.';
    return refuse(errorAt([], 'syntax', 'The file holds more than one YAML document', remedy), second.range[0]);
  }
  return first?.contents ? { value: first.contents } : refuse(errorAt([], 'empty_file', 'The file is empty'), 0);
}

/** One slip throws the parser off for the lines after it, so tabs are reported alone and each line once. */
function describeErrors(errors: YAMLError[], lines: LineCounter): Problem[] {
  const tabs = errors.filter(({ code }) => code === 'TAB_AS_INDENT');
  const byLine = new Map<number, Problem>();
  for (const error of (tabs.length > 0 ? tabs : errors).slice(0, MAX_PROBLEMS)) {
    const { line } = lines.linePos(error.pos[0]);
    // What follows a colon in the library's message is a piece of the file, which may be a secret.
    const [message, remedy] = ADVICE[error.code] ?? [error.message.replace(/(?<=\w): .*/s, '')];
    if (!byLine.has(line)) byLine.set(line, { ...errorAt([], 'syntax', message, remedy), line });
  }
  return [...byLine.values()];
}

function blameStray(problems: Problem[], source: string): Problem[] {
  const line = problems[0]?.line ?? 1;
  const text = source.split('\n', line).at(-1) ?? '';
  const [, message, remedy] = STRAYS.find(([pattern]) => pattern.test(text)) ?? [];
  return message ? [{ ...errorAt([], 'syntax', message, remedy), line }] : problems;
}
