import type { JsonObject } from '@/lib/model/definition/primitives';

export const TEXT_ANALYZER = 'indexloom_text';
export const IDENTIFIER_ANALYZER = 'indexloom_identifier';
export const IDENTIFIER_SEARCH_ANALYZER = 'indexloom_identifier_search';

const FOLDING = ['lowercase', 'asciifolding'];

export const ANALYSIS: JsonObject = {
  filter: {
    // Offsets stay those of the whole token: otherwise some values make them run backwards, which Lucene refuses.
    indexloom_pieces: { type: 'word_delimiter_graph', catenate_all: true, adjust_offsets: false },
  },
  analyzer: {
    [TEXT_ANALYZER]: { type: 'custom', tokenizer: 'standard', filter: FOLDING },
    [IDENTIFIER_ANALYZER]: {
      type: 'custom',
      tokenizer: 'keyword',
      filter: ['indexloom_pieces', 'flatten_graph', ...FOLDING],
    },
    [IDENTIFIER_SEARCH_ANALYZER]: { type: 'custom', tokenizer: 'whitespace', filter: ['indexloom_pieces', ...FOLDING] },
  },
};

/** A normalizer that rewrites each variant as its position, so that a keyword sorts in the variants' order. */
export function enumOrder(dottedName: string, variants: string[]): { normalizer: string; analysis: JsonObject } {
  const normalizer = `indexloom_order_${dottedName.replace(/[^A-Za-z0-9]/g, (unit) => `_${hex(unit)}`)}`;
  const mappings = [...new Set(variants)]
    .filter((variant) => variant !== '')
    .map((variant, position) => {
      const escaped = variant.replace(/[^A-Za-z0-9_]/g, (unit) => `\\u${hex(unit)}`);
      return `${escaped} => ${String(position).padStart(5, '0')}`;
    });
  return {
    normalizer,
    analysis: {
      char_filter: { [normalizer]: { type: 'mapping', mappings } },
      normalizer: { [normalizer]: { type: 'custom', char_filter: [normalizer] } },
    },
  };
}

function hex(unit: string): string {
  return unit.charCodeAt(0).toString(16).padStart(4, '0');
}
