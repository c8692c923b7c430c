import type { Collection, Row } from './collection';
import { refuse } from './schema';
import { indexed, scalarType, textOf } from './values';

/** Splits where the separator stands outside backticks. A backslash hides the backtick after it. */
function split(text: string, separator: string): string[] {
  const parts = [''];
  for (let at = 0, quoted = false; at < text.length; at++) {
    if (text[at] === '`' && text[at - 1] !== '\\') quoted = !quoted;
    if (!quoted && text.startsWith(separator, at)) {
      parts.push('');
      at += separator.length - 1;
    } else parts[parts.length - 1] += String(text[at]);
  }
  return parts;
}

/** The rows that a `filter_by` matches, stale ones included. */
export function filterRows(collection: Collection, filter: string): Row[] {
  if (split(filter, '||').length > 50) {
    refuse(
      '`filter_by` has too many operations. Maximum allowed: 100. Use `--filter-by-max-ops` command line argument to customize this value.',
    );
  }
  const tests = split(filter, '&&').map((clause) => testOf(collection, clause));
  return [...collection.rows].filter((row) => tests.every((test) => test(row)));
}

function testOf(collection: Collection, clause: string): (row: Row) => boolean {
  const [, name = '', operator = '', list, single] =
    /^\s*([^:]+):([<>]?=?)(?:\[(.*)\]|([^[].*?))\s*$/s.exec(clause) ?? refuse('Could not parse the filter query.');
  // Backticks are dropped wherever they stand, and spaces are trimmed inside them.
  const wanted = split(list ?? single ?? '', ',').map((value) => value.replace(/(?<!\\)`/g, '').trim());
  if (name === 'id') {
    const ids = new Set(wanted);
    return (row) => !row.deleted && (ids.has('*') || ids.has(String(row.document.get('id'))));
  }
  const { fields } = collection.schema;
  const field =
    fields.find((other) => other.name === name) ??
    refuse(`Could not find a filter field named \`${name}\` in the schema.`);
  if (!field.index) refuse(`Cannot filter on non-indexed field \`${name}\`.`);
  if (fields.some((parent) => !parent.index && name.startsWith(`${parent.name}.`))) return () => false;
  const bounds = wanted.map((text) => indexed(text, scalarType(field)));
  return (row) =>
    [...(row.deleted ? [] : collection.valuesOf(row.document, name)), ...(row.stale.get(name) ?? [])]
      .map((value) => indexed(textOf(value), scalarType(field)))
      .some((value) =>
        bounds.some((bound) =>
          value === bound ? operator !== '<' && operator !== '>' : operator[0] === (value < bound ? '<' : '>'),
        ),
      );
}
