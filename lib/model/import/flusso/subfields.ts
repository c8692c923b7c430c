// Queries written for a flusso index name its subfields and its analyzers, so an imported index has the same ones.

import { isEmptyObject } from 'es-toolkit';
import { isParent, type Field, type FieldType } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import type { FlussoSink } from './schema';

const [TEXT, CODE, LOWERCASE] = ['flusso_text', 'flusso_code', 'flusso_lowercase'] as const;
export const ANALYSIS_NAMES: string[] = [TEXT, CODE, LOWERCASE];

const EXACT = { type: 'keyword', ignore_above: 256 };
const CASELESS = { keyword_lowercase: { ...EXACT, normalizer: LOWERCASE } };
const WORDS = { text: { type: 'text', analyzer: CODE } };
const KEYWORDS: Json[] = ['keyword', 'enum', 'uuid'];

/** The entry, with what these OpenSearch sinks would have added to its mapping. */
export function withSubfields(entry: IndexEntry, sinks: FlussoSink[]): IndexEntry {
  const templates: JsonObject[] = [];
  const isIcu = sinks[0]?.text_analysis === 'icu';
  const isAutomatic = sinks.some((sink) => sink.auto_subfields !== false);

  const enrich = (field: Field, prefix: string): Field => {
    const path = prefix + field.name;
    if (isParent(field)) return { ...field, fields: field.fields.map((inner) => enrich(inner, `${path}.`)) };
    const own = field.options?.opensearch;
    const type = typeOf(field);
    if (isAutomatic && type === 'map' && 'values' in field) templates.push(...templatesOf(path, field.values));
    // The field's own keys win, and its `fields` stand in place of all the subfields.
    const { fields, ...others }: JsonObject = { ...(isAutomatic && additions(own?.type ?? type, isIcu)), ...own };
    const opensearch = fields && !isEmptyObject(fields) ? { ...others, fields } : others;
    return { ...field, options: isEmptyObject(opensearch) ? undefined : { opensearch } };
  };
  const fields = entry.fields?.map((field) => enrich(field, ''));
  const mappings = templates.length > 0 ? { dynamic_templates: templates } : undefined;
  const isNeeded = JSON.stringify([fields, mappings]).includes('"flusso_');
  const settings = { analysis: analysisOf(isIcu) };
  return { ...entry, options: isNeeded ? { opensearch: { settings, mappings } } : undefined, fields };
}

function typeOf(field: Field): FieldType | undefined {
  if (field.kind === 'constant') return typeof field.value === 'string' ? 'keyword' : undefined;
  return 'type' in field ? field.type : undefined;
}

/** Indexloom's `text` has `.keyword` already, and its analyzer is the same as flusso's unless that uses ICU. */
function additions(type: Json = null, isIcu: boolean): JsonObject {
  if (KEYWORDS.includes(type)) return { fields: { ...WORDS, ...CASELESS } };
  if (type === 'identifier') return { analyzer: CODE, fields: CASELESS };
  return type === 'text' ? { ...(isIcu && { analyzer: TEXT }), fields: CASELESS } : {};
}

/** The keys of a `map` come from the data, so templates map them. A key with a dot in it makes an object first. */
function templatesOf(path: string, values: FieldType = 'keyword'): JsonObject[] {
  const fields = { keyword: EXACT, ...CASELESS };
  const isText = values === 'text' || values === 'identifier';
  if (!isText && !KEYWORDS.includes(values)) return [];
  const mapping: JsonObject = isText
    ? { type: 'text', analyzer: values === 'text' ? TEXT : CODE, fields }
    : { type: 'keyword', fields: { ...fields, ...WORDS } };
  return [
    { [`${path} objects`]: { path_match: `${path}.*`, match_mapping_type: 'object', mapping: { type: 'object' } } },
    { [`${path} values`]: { path_match: `${path}.*`, mapping } },
  ];
}

function analysisOf(isIcu: boolean): JsonObject {
  const folding = ['lowercase', isIcu ? 'icu_folding' : 'asciifolding'];
  const pieces = { type: 'word_delimiter_graph', catenate_all: true, preserve_original: true, adjust_offsets: false };
  return {
    filter: { flusso_pieces: pieces },
    analyzer: {
      [TEXT]: isIcu
        ? { type: 'custom', tokenizer: 'icu_tokenizer', filter: ['icu_normalizer', 'icu_folding'] }
        : { type: 'custom', tokenizer: 'standard', filter: folding },
      [CODE]: { type: 'custom', tokenizer: 'whitespace', filter: ['flusso_pieces', 'flatten_graph', ...folding] },
    },
    normalizer: { [LOWERCASE]: { type: 'custom', filter: isIcu ? ['icu_normalizer'] : folding } },
  };
}
