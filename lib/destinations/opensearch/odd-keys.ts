// The keys of a `map` or a `keyBy` come from data, and become field names. The engine refuses a blank one, and `size`
// beside `size.eu` in any document. Only a key that it has refused is stored under another name, and reads undo that.
import { decode } from '@/lib/model/connections/address';
import type { Shape } from '@/lib/model/definition/shape';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { allShapes, indexShape } from '@/lib/model/engines/index-shape';
import { bodyText } from '../request';

const PREFIX = 'indexloom%';
const RENAMED = new RegExp(`"${PREFIX}([\\w%!~*'()-]*)"(?=\\s*:)`, 'g');

/** The document with more of its keys renamed, the likeliest cause first. Undefined when that cannot help. */
export function withKeysRenamed(plan: IndexPlan, body: Uint8Array, refusal: string): Uint8Array | undefined {
  const { shapes } = indexShape(plan.entries);
  if (!allShapes(shapes).some(isOpen)) return undefined;
  const isObjectThere = /object mapping for \[(.+?)\] tried to parse/s.exec(refusal)?.[1];
  const suspects: ((key: string, path: string) => boolean)[] = [
    (key) => key.split('.').some((part) => part.trim() === ''),
    (_, path) => path === isObjectThere,
    (key) => key.includes('.'),
  ];
  const document = parseExact(bodyText(body));
  const before = printExact(document);
  for (const isSuspect of suspects) {
    const after = printExact(renamed(document, shapes, '', isSuspect));
    if (after !== before) return Buffer.from(after);
  }
}

export function withKeysRestored(body: string): string {
  if (!body.includes(`"${PREFIX}`)) return body;
  return body.replace(RENAMED, (_, key: string) => JSON.stringify(decode(key)));
}

function isOpen(shape: Shape): boolean {
  return shape.node === 'leaf' ? shape.type === 'map' : shape.cardinality === 'keyed';
}

/** `inside` is what the value holds: named fields, or the keys of one open field. */
function renamed(
  value: ExactJson,
  inside: Shape[] | Shape,
  prefix: string,
  isSuspect: (key: string, path: string) => boolean,
): ExactJson {
  if (Array.isArray(value)) return value.map((item) => renamed(item, inside, prefix, isSuspect));
  if (!(value instanceof Map)) return value;
  const childrenOf = (shape?: Shape): Shape[] => (shape?.node === 'object' ? shape.children : []);
  return new Map(
    [...value].map(([key, item]) => {
      const field = Array.isArray(inside) ? inside.find(({ name }) => name === key) : undefined;
      const isRefused = !Array.isArray(inside) && !key.startsWith(PREFIX) && isSuspect(key, prefix + key);
      const name = isRefused ? PREFIX + encodeURIComponent(key).replaceAll('.', '%2E') : key;
      const next = field && isOpen(field) ? field : childrenOf(Array.isArray(inside) ? field : inside);
      return [name, renamed(item, next, `${prefix}${name}.`, isSuspect)];
    }),
  );
}
