import type { TimeFormat } from '@/lib/model/definition/field';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { LeafShape, Shape } from '@/lib/model/definition/shape';
import { dottedName } from '../index-shape';
import { mergeJson } from '../merge-json';
import {
  enumOrder,
  IDENTIFIER_ANALYZER,
  IDENTIFIER_SEARCH_ANALYZER,
  TEXT_ANALYZER,
  TEXT_SEARCH_ANALYZER,
} from './analysis';
import type { Flavour } from './flavour';
import { LONGEST_TERM } from './term-limits';

/** What the fields need outside their own place in the mapping. */
export interface Needs {
  flavour: Flavour;
  autoSubfields: boolean;
  /** Whether the index has an analyzer of its own for what is searched for. */
  tuned: boolean;
  /** Inner paths come first, since the first match wins and `*` also matches dots. */
  templates: JsonObject[];
  analysis: JsonObject[];
}

const EPOCH_FORMATS: Partial<Record<TimeFormat, string>> = { unix: 'epoch_second', unix_ms: 'epoch_millis' };
/** For a subfield that no flag asked for, which should not hold a second copy of prose. */
const SHORT_TERM = 256;
const FOLDED_TEXT = { type: 'text', analyzer: TEXT_ANALYZER };

export function propertiesOf(shapes: Shape[], needs: Needs, prefix = ''): JsonObject {
  return Object.fromEntries(shapes.map((shape) => [shape.name, property(shape, needs, prefix + shape.name)]));
}

function property(shape: Shape, needs: Needs, path: string): JsonObject {
  const options = shape.field.options?.[needs.flavour.type];
  if (shape.node === 'leaf') return withOptions(leafProperty(shape, needs, path), options);
  const type = shape.nested ? 'nested' : 'object';
  if (shape.cardinality !== 'keyed') {
    return mergeJson({ type, properties: propertiesOf(shape.children, needs, `${path}.`) }, options);
  }
  const mapping = { type, dynamic: 'strict', properties: propertiesOf(shape.children, needs, `${path}.*.`) };
  needs.templates.push({ [path]: { path_match: `${path}.*`, match_mapping_type: 'object', mapping } });
  return mergeJson({ type: 'object', dynamic: true }, options);
}

/** Options that name another type replace the derived ones, most of which that type would refuse. */
function withOptions(derived: JsonObject, options: JsonObject = {}): JsonObject {
  return options.type === undefined || options.type === derived.type ? mergeJson(derived, options) : options;
}

function leafProperty(leaf: LeafShape, needs: Needs, path: string): JsonObject {
  const exact = leaf.filterable || leaf.sortable;
  const subfield = { type: 'keyword', ignore_above: exact ? LONGEST_TERM : SHORT_TERM };
  const keyword = exact || needs.autoSubfields ? { fields: { keyword: subfield } } : undefined;
  const text = { ...FOLDED_TEXT, ...(needs.tuned && { search_analyzer: TEXT_SEARCH_ANALYZER }) };
  const words = leaf.searchable ? { fields: { text } } : undefined;
  // An analyzer from the field's options must serve searches too.
  const ownAnalyzer = leaf.field.options?.[needs.flavour.type]?.analyzer !== undefined;
  switch (leaf.type) {
    case 'text':
      return mergeJson(ownAnalyzer ? FOLDED_TEXT : text, keyword);
    case 'identifier': {
      const search = ownAnalyzer ? undefined : { search_analyzer: IDENTIFIER_SEARCH_ANALYZER };
      return mergeJson({ type: 'text', analyzer: IDENTIFIER_ANALYZER }, search, keyword);
    }
    case 'keyword':
      return mergeJson({ type: 'keyword' }, words);
    case 'enum':
      return mergeJson({ type: 'keyword' }, words, sortSubfield(leaf, needs));
    case 'uuid':
      return { type: 'keyword' };
    case 'boolean':
    case 'short':
    case 'integer':
    case 'long':
    case 'float':
    case 'double':
    case 'binary':
      return { type: leaf.type };
    case 'decimal':
      return { type: 'double' };
    case 'date':
    case 'timestamp': {
      const format = leaf.format && EPOCH_FORMATS[leaf.format];
      return format ? { type: 'date', format } : { type: 'date' };
    }
    case 'json':
      return { type: 'object', enabled: false };
    case 'map': {
      const mapping = leafProperty({ ...leaf, type: leaf.values ?? 'keyword' }, needs, path);
      const match = { path_match: `${path}.*` };
      // A key with a dot in it makes an object on the way to its value.
      needs.templates.push(
        { [`${path}.*`]: { ...match, match_mapping_type: 'object', mapping: { type: 'object' } } },
        { [path]: { ...match, mapping } },
      );
      return { type: 'object', dynamic: true };
    }
    case 'vector':
      return { type: needs.flavour.vector.type, [needs.flavour.vector.sizeKey]: leaf.dimensions ?? 1 };
    case 'geo':
      return { type: 'geo_point' };
  }
}

function sortSubfield(leaf: LeafShape, needs: Needs): JsonObject | undefined {
  if (!leaf.variants?.some((variant) => variant !== '')) return undefined;
  const { normalizer, analysis } = enumOrder(dottedName(leaf), leaf.variants);
  needs.analysis.push(analysis);
  return { fields: { sort: { type: 'keyword', normalizer } } };
}
