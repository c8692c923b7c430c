import { z } from 'zod';
import { LIMITS } from '../definition/limits';
import type { Path, Problem } from '../errors';
import { errorAt } from '../problem';
import { explain } from './explain';

/** Of lists and mappings. The deepest pipeline that the other limits allow needs about 70. */
export const MAX_NESTING = 100;
export const MAX_PROBLEMS = 200;

export type Checked<Value> = { value: Value; problems?: undefined } | { value?: undefined; problems: Problem[] };

/** Parses untrusted data with any schema, and says what is wrong with it in words that its author can act on. */
export function checkShape<Schema extends z.ZodType>(schema: Schema, data: unknown): Checked<z.output<Schema>> {
  const unsafe = findUnsafe(data);
  if (unsafe) return { problems: [unsafe] };
  // This stops at the first fault, where parsing would describe every one of thousands.
  if (z.validate(schema, data)) return { value: schema.parse(data) };
  const problems: Problem[] = [];
  for (const problem of explain(schema, data, [])) {
    if (problems.push(problem) === MAX_PROBLEMS) break;
  }
  return { problems };
}

export function tooNested(path: Path): Problem {
  return errorAt(path, 'too_deep', `Lists and mappings are nested more than ${MAX_NESTING} deep`);
}

export function tooManyValues(): Problem {
  const message = `There are more than ${LIMITS.keysAndValues.toLocaleString('en')} keys and values, which is the limit`;
  return errorAt([], 'too_large', message, 'Split it into several pipelines.');
}

/** zod would drop this key without a word, which in a `match` would join on too few columns. */
export function reservedKey(path: Path): Problem {
  const remedy = 'If a column has that name, join through a view that renames it.';
  return errorAt(path, 'reserved_key', '"__proto__" cannot be used as a key', remedy);
}

/** What must be refused before anything else walks the data. */
export function findUnsafe(root: unknown): Problem | undefined {
  const path: Path = [];
  let count = 1;
  function visit(data: unknown): Problem | undefined {
    if (typeof data !== 'object' || data === null) return undefined;
    if (path.length >= MAX_NESTING) return tooNested([...path]);
    if (Object.hasOwn(data, '__proto__')) return reservedKey([...path, '__proto__']);
    count += Array.isArray(data) ? data.length : 2 * Object.keys(data).length;
    if (count > LIMITS.keysAndValues) return tooManyValues();
    for (const [key, child] of Array.isArray(data) ? data.entries() : Object.entries(data)) {
      path.push(key);
      const problem = visit(child);
      path.pop();
      if (problem) return problem;
    }
    return undefined;
  }
  return visit(root);
}
