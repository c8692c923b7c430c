import { isPlainObject } from 'es-toolkit';
import { isSafeNumber } from 'lossless-json';
import { isAlias, isMap, isScalar, isSeq, LineCounter, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { LIMITS } from '../definition/limits';
import { IndexloomError, type Path, type Problem } from '../errors';
import { errorAt } from '../problem';
import { MAX_NESTING, MAX_PROBLEMS, reservedKey, tooNested } from './check-shape';
import { parseSyntax } from './parse-syntax';

const MAX_EXPANDED_BYTES = 8 * LIMITS.fileBytes;

export interface YamlText {
  /** Undefined when the text could not be read at all. */
  data: unknown;
  problems: Problem[];
  /** The line of a path, or of as much of it as exists. */
  lineOf(path: Path): number;
}

/** Reads YAML or JSON into plain data, remembering the line of every key and item. */
export function readYaml(text: string): YamlText {
  const unreadable = (problems: Problem[]): YamlText => ({ data: undefined, problems, lineOf: () => 1 });
  const tooLarge = sizeProblem(text);
  if (tooLarge) return unreadable([tooLarge]);

  const lines = new LineCounter();
  const { value: root, problems } = parseSyntax(text, lines);
  if (problems) return unreadable(problems);

  const reader = new Reader(lines);
  try {
    const data = reader.read(root, []);
    return { data, problems: reader.problems, lineOf: (path) => reader.lineOf(data, path) };
  } catch (error) {
    if (error instanceof IndexloomError) return unreadable(reader.problems);
    throw error;
  }
}

export function sizeProblem(text: string): Problem | undefined {
  if (text.length <= LIMITS.fileBytes && new TextEncoder().encode(text).length <= LIMITS.fileBytes) return undefined;
  return errorAt([], 'too_large', `The file is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MB`);
}

class Reader {
  readonly problems: Problem[] = [];
  private readonly anchors = new Map<string, { data: unknown; values: number; bytes: number }>();
  private readonly offsets = new WeakMap<object, Map<Path[number], number>>();
  private values = 0;
  private bytes = 0;

  constructor(private readonly lines: LineCounter) {}

  lineOf(root: unknown, path: Path): number {
    let [data, offset] = [root, 0];
    for (const step of path) {
      const found = typeof data === 'object' && data ? this.offsets.get(data)?.get(step) : undefined;
      if (found === undefined) break;
      [data, offset] = [(data as Record<string, unknown>)[step], found];
    }
    return this.lines.linePos(offset).line;
  }

  read(node: ParsedNode | null, path: Path): unknown {
    if (!node) return null;
    if (path.length > MAX_NESTING) this.abort(tooNested(path), node);
    if (isAlias(node)) {
      const remedy = 'Define the anchor above this line, or quote text that starts with "*".';
      const anchor =
        this.anchors.get(node.source) ?? this.abort(errorAt(path, 'syntax', 'This alias has no anchor', remedy), node);
      this.count(anchor.values, anchor.bytes, node, path);
      return anchor.data;
    }
    const { values, bytes } = this;
    this.count(1, isScalar(node) ? node.source.length : 0, node, path);
    const data = isMap(node) ? this.mapping(node, path) : isSeq(node) ? this.list(node.items, path) : scalarOf(node);
    if (node.anchor) this.anchors.set(node.anchor, { data, values: this.values - values, bytes: this.bytes - bytes });
    return data;
  }

  private list(items: ParsedNode[], path: Path): unknown[] {
    const data = items.map((item, position) => this.read(item, [...path, position]));
    this.offsets.set(data, new Map(items.map((item, position) => [position, item.range[0]])));
    return data;
  }

  private mapping(node: YAMLMap.Parsed, path: Path): object {
    const data: Record<string, unknown> = {};
    const offsets = new Map<Path[number], number>();
    const written = new Set<string>();
    for (const { key: keyNode, value } of node.items) {
      if (!isScalar(keyNode)) this.abort(errorAt(path, 'syntax', 'A key must be plain text'), keyNode);
      // A column may be called 2024 or null, so keys are taken as written.
      const key = keyNode.source;
      const child = this.read(value, [...path, key]);
      this.count(1, key.length, keyNode, path);
      if (key === '<<' && keyNode.type === 'PLAIN') {
        for (const merged of [child].flat()) {
          if (!isPlainObject(merged)) this.abort(errorAt(path, 'syntax', '"<<" can merge only mappings'), keyNode);
          for (const [name, offset] of this.offsets.get(merged) ?? []) {
            if (offsets.has(name)) continue;
            data[name] = merged[name];
            offsets.set(name, offset);
          }
        }
      } else if (key === '__proto__') this.report(reservedKey([...path, key]), keyNode);
      else if (written.has(key)) {
        const remedy = `It is first given on line ${this.lines.linePos(offsets.get(key) ?? 0).line}. Keep one of them.`;
        this.report(errorAt([...path, key], 'duplicate_key', `Duplicate key "${key}"`, remedy), keyNode);
      } else {
        data[key] = child;
        offsets.set(key, keyNode.range[0]);
        written.add(key);
      }
    }
    keepText(node, data);
    this.offsets.set(data, offsets);
    return data;
  }

  private count(values: number, bytes: number, node: ParsedNode, path: Path): void {
    this.values += values;
    this.bytes += bytes;
    if (this.values <= LIMITS.keysAndValues && this.bytes <= MAX_EXPANDED_BYTES) return;
    const limit = `${LIMITS.keysAndValues.toLocaleString('en')} keys and values, or ${MAX_EXPANDED_BYTES / 2 ** 20} MB`;
    this.abort(errorAt(path, 'too_large', `With its aliases expanded, the file holds more than ${limit}`), node);
  }

  private report(problem: Problem, node: ParsedNode): void {
    if (this.problems.length === MAX_PROBLEMS) return;
    this.problems.push({ ...problem, line: this.lines.linePos(node.range[0]).line });
  }

  private abort(problem: Problem, node: ParsedNode): never {
    this.report(problem, node);
    throw new IndexloomError(problem.code, problem.message);
  }
}

/** A constant or a default of a text type is the text that was written: `1.10` is not `1.1`. */
function keepText({ items }: YAMLMap.Parsed, data: Record<string, unknown>): void {
  if (!['text', 'identifier', 'keyword', 'enum'].includes(data.type as string)) return;
  const written = (node: unknown, read: unknown): unknown =>
    isScalar(node) && typeof read === 'number' && node.source !== String(read) ? node.source : read;
  for (const { key, value } of items) {
    if (!isScalar(key) || (key.source !== 'value' && key.source !== 'default')) continue;
    const read = data[key.source];
    data[key.source] =
      isSeq(value) && Array.isArray(read)
        ? read.map((item, at) => written(value.items[at], item))
        : written(value, read);
  }
}

/** A number that a double would change, or whose leading zero it would drop, stays the text that was written. */
function scalarOf({ value, source }: Scalar.Parsed): unknown {
  if (typeof value !== 'number' || !/^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(source)) return value;
  const digits = source.replace(/^\+/, '');
  const isExact = /^-?\d+$/.test(digits)
    ? Number.isSafeInteger(value)
    : digits === String(value) || isSafeNumber(digits);
  return isExact && !/^-?0\d/.test(digits) ? value : digits;
}
