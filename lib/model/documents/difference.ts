import { plainNumber } from '../engines/canonical-json';
import type { Difference } from '../runs/run';
import { ExactNumber, parseExact, printExact, type ExactJson } from './exact-json';

/** More than this would not be read, and a long array that shifted by one differs everywhere. */
const MAX_DIFFERENCES = 100;

type Side = ExactJson | undefined;

/** The values that differ between two documents, at paths such as `reviews[2].stars`. Key order does not count. */
export function differences(sourceJson: string, indexedJson: string, limit = MAX_DIFFERENCES): Difference[] {
  const found: Difference[] = [];
  for (const difference of compare(parseExact(sourceJson), parseExact(indexedJson), '')) {
    if (found.push(difference) === limit) break;
  }
  return found;
}

function* compare(source: Side, indexed: Side, path: string): Generator<Difference> {
  if (source instanceof Map && indexed instanceof Map) {
    for (const key of new Set([...source.keys(), ...indexed.keys()])) {
      yield* compare(source.get(key), indexed.get(key), path ? `${path}.${key}` : key);
    }
  } else if (Array.isArray(source) && Array.isArray(indexed)) {
    for (let position = 0; position < Math.max(source.length, indexed.length); position++) {
      yield* compare(source[position], indexed[position], `${path}[${position}]`);
    }
  } else if (!isSame(source, indexed)) {
    yield {
      path,
      ...(source !== undefined && { source: printExact(source) }),
      ...(indexed !== undefined && { indexed: printExact(indexed) }),
    };
  }
}

function isSame(source: Side, indexed: Side): boolean {
  if (source instanceof ExactNumber && indexed instanceof ExactNumber) {
    return plainNumber(source.text) === plainNumber(indexed.text);
  }
  return source === indexed;
}
