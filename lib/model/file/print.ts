import { isPlainObject } from 'es-toolkit';
import { Document, Pair, Scalar, YAMLMap, YAMLSeq, type Node } from 'yaml';
import type { StringifyContext } from 'yaml/util';
import type { Comment } from '../definition/comments';
import { pipelineFileSchema, pipelineSchema, type Pipeline, type PipelineFile } from '../definition/pipeline';
import { valueAt } from '../edits/at-path';
import { withComments } from './print-comments';

const LINE_WIDTH = 120;
/** These hold one thing on each line however short, so that a change to one is a change to one line. */
const BLOCK_KEYS = ['connections', 'pipeline', 'destinations', 'indexes', 'fields'];

/** Keys come in the schema's order, so equal files print alike. The comments' paths start at the pipeline. */
export function printPipelineFile(file: PipelineFile, comments: Comment[] = []): string {
  const placed = comments.map((comment) => ({ ...comment, path: ['pipeline', ...comment.path] }));
  return print(pipelineFileSchema.safeParse(file).data ?? file, placed);
}

export function printPipeline(pipeline: Pipeline, comments: Comment[] = []): string {
  return print(pipelineSchema.safeParse(pipeline).data ?? pipeline, comments);
}

function print(data: object, comments: Comment[]): string {
  // What has a comment needs a line of its own, so nothing around it is put on one line.
  const spread = new Set(comments.flatMap(({ path }) => path.map((_, depth) => valueAt(data, path.slice(0, depth)))));
  const document = new Document();
  document.contents = toNode(data, spread, 0, 0, true);
  return withComments(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }), comments);
}

/** The library pads both kinds of bracket or neither; the house style is `{ a: [b] }`. */
class PaddedMap extends YAMLMap {
  override toString(context?: StringifyContext, onComment?: () => void, onChompKeep?: () => void): string {
    return super.toString(context && { ...context, flowCollectionPadding: ' ' }, onComment, onChompKeep);
  }
}

class TightSeq extends YAMLSeq {
  override toString(context?: StringifyContext, onComment?: () => void, onChompKeep?: () => void): string {
    return super.toString(context && { ...context, flowCollectionPadding: '' }, onComment, onChompKeep);
  }
}

/** `indent` is where the value's own lines would start, and `column` where it starts if it stays on its key's line. */
function toNode(data: unknown, spread: Set<unknown>, indent: number, column: number, block = false): Node {
  if (!Array.isArray(data) && !isPlainObject(data)) return toScalar(data);
  const node = Array.isArray(data) ? new TightSeq() : new PaddedMap();
  node.flow = !block && !spread.has(data) && column + flowWidth(data) <= LINE_WIDTH;
  // Whatever is inside one line fits on it.
  const [inner, start] = node.flow ? [-Infinity, -Infinity] : [indent + 2, indent];
  node.items = Array.isArray(data)
    ? data.map((item) => toNode(item, spread, inner, start + 2))
    : entriesOf(data).map(([key, value]) => {
        const name = key === '<<' || key.includes('\n') ? quoted(key) : new Scalar(key);
        return new Pair(name, toNode(value, spread, inner, start + key.length + 2, isBlock(key, value)));
      });
  return node;
}

/** A block of lines cannot show spaces at its start or at the end of a line, so such text is quoted. */
function toScalar(data: unknown): Scalar {
  return typeof data === 'string' && data.includes('\n') && /^\s|[^\S\n]\n|[^\S\n]$|\n\n$/.test(data)
    ? quoted(data)
    : new Scalar(data);
}

function quoted(text: string): Scalar {
  return Object.assign(new Scalar(text), { type: Scalar.QUOTE_DOUBLE });
}

function isBlock(key: string, value: unknown): boolean {
  return BLOCK_KEYS.includes(key) && typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}

function flowWidth(data: unknown): number {
  if (Array.isArray(data)) return data.reduce((width: number, item) => width + flowWidth(item) + 2, 0);
  if (isPlainObject(data)) {
    return entriesOf(data).reduce(
      (width, [key, value]) => width + (isBlock(key, value) ? Infinity : key.length + flowWidth(value) + 4),
      2,
    );
  }
  const text = String(data);
  return text.includes('\n') ? Infinity : text.length + (/^[\w .-]*$/.test(text) ? 0 : 2);
}

function entriesOf(data: object): [string, unknown][] {
  return Object.entries(data).filter(([, value]) => value !== undefined);
}
