/** Why a document cannot be built. The query marks the place with this byte, which valid JSON never holds. */
export const MARKER = 0x01;

export interface Fault {
  code: 'cast_failed' | 'required_null' | 'tree_too_deep';
  field: string;
  /** What the value should have been: "an integer". */
  expected?: string;
  maxDepth?: number;
}

const MARKED = new RegExp(`${String.fromCharCode(MARKER)}(\\d+)(.*?)${String.fromCharCode(MARKER)}`, 'gs');
const SHOWN_CHARACTERS = 100;

/** Text that stands where the value would, and so is carried up through every object and array around it. */
export function markerSql(faults: Fault[], fault: Fault, value?: string): string {
  const shown = value ? `, to_json(left(${value}::text, ${SHOWN_CHARACTERS}))` : '';
  return `concat(chr(${MARKER}), ${faults.push(fault) - 1}${shown}, chr(${MARKER}))`;
}

/** The first fault of a marked document, and the document with each faulty value as it was found. */
export function readMarkers(
  faults: Fault[],
  marked: string,
): Pick<Fault, 'code' | 'field'> & { reason: string; document: string } {
  const [, position, value] = marked.matchAll(MARKED).next().value!;
  const { code, field, expected, maxDepth } = faults[Number(position)]!;
  const reason = {
    cast_failed: `"${field}" holds ${value}, which is not ${expected}.`,
    required_null: `"${field}" is required, but is null.`,
    tree_too_deep: `"${field}" has more levels than its "maxDepth" of ${maxDepth}. Raise that, or correct the rows.`,
  }[code];
  return {
    code,
    field,
    reason,
    document: marked.replace(MARKED, (_whole, _position, found: string) => found || 'null'),
  };
}
