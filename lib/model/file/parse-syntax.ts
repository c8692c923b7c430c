import { Composer, CST, isScalar, Lexer, Parser, type LineCounter, type ParsedNode, type YAMLError } from 'yaml';
import { LIMITS } from '../definition/limits';
import type { Problem } from '../errors';
import { errorAt } from '../problem';
import { MAX_NESTING, MAX_PROBLEMS, tooManyValues, tooNested, type Checked } from './check-shape';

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

const STARTS_VALUE = /scalar$|^alias$|^flow-(map|seq)-start$/;
/** Each stands for a value even where none is written. */
const STARTS_ITEM = /-ind$|^comma$/;

/** Runs the library's stages by hand, so that too much of anything is refused before the costly ones. */
export function parseSyntax(text: string, lines: LineCounter): Checked<ParsedNode> {
  const refuse = (problem: Problem, offset: number): Checked<ParsedNode> => ({
    problems: [{ ...problem, line: lines.linePos(offset).line }],
  });
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const { value: lexemes, problems } = lex(source);
  if (problems) return { problems };
  let strays = 0;
  for (const lexeme of lexemes) {
    for (const token of parser.next(lexeme)) {
      tokens.push(token);
      if (['error', 'document', 'doc-end'].includes(token.type)) strays++;
    }
    if (strays > MAX_PROBLEMS) break;
    if (parser.stack.length > MAX_NESTING + 2) return refuse(tooNested([]), parser.offset);
  }
  tokens.push(...parser.end());

  // The library's own check for duplicate keys takes quadratic time.
  const composer = new Composer({ uniqueKeys: false, schema: 'core', resolveKnownTags: false });
  limitErrors(composer);
  const [first, second] = composer.compose(tokens, true);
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

function lex(source: string): Checked<string[]> {
  const lexemes: string[] = [];
  let [values, items, tokens] = [0, 0, 0];
  for (const lexeme of new Lexer().lex(source)) {
    // The library announces a plain scalar with a mark, and then gives its text.
    const type = lexemes.at(-1) === CST.SCALAR ? null : CST.tokenType(lexeme);
    lexemes.push(lexeme);
    if (!type) continue;
    if (STARTS_VALUE.test(type)) values++;
    else if (STARTS_ITEM.test(type)) items++;
    if (Math.max(values, items) > LIMITS.keysAndValues) return { problems: [tooManyValues()] };
    if (++tokens > LIMITS.fileTokens) {
      const limit = `${LIMITS.fileTokens.toLocaleString('en')} words, marks and line ends`;
      return { problems: [errorAt([], 'too_large', `The file has more than ${limit}, which is the limit`)] };
    }
  }
  return { value: lexemes };
}

/** The library makes an Error, with a stack, of every slip, and has no option to stop. */
function limitErrors(composer: Composer): void {
  const hooks = composer as unknown as { onError(...slip: unknown[]): void };
  const report = hooks.onError;
  let count = 0;
  hooks.onError = (...slip) => void (++count <= 10 * MAX_PROBLEMS && report(...slip));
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
