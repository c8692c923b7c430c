import { union } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { Language } from '@/lib/model/definition/search';
import { defined } from '../merge-json';
import type { Tuning } from '../search-settings';

export const TEXT_ANALYZER = 'indexloom_text';
export const TEXT_SEARCH_ANALYZER = 'indexloom_text_search';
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

const STEMMERS: Partial<Record<Language, string>> = {
  french: 'light_french',
  german: 'light_german',
  italian: 'light_italian',
  portuguese: 'light_portuguese',
  spanish: 'light_spanish',
};
const WITHOUT_SPACES: (Language | undefined)[] = ['chinese', 'japanese', 'korean'];

/** The analyzers that `search` calls for, if any. Synonyms and stop words apply only to what is searched for. */
export function searchAnalysis({ language, synonyms, stopWords }: Tuning): JsonObject | undefined {
  if (!language && synonyms.length + stopWords.length === 0) return undefined;
  const stemmer = language !== 'thai' && !WITHOUT_SPACES.includes(language) && language;
  const rules = synonyms.map((group) => group.map((word) => word.replace(/[\\,=#]/g, '\\$&').replace(/\s+/g, ' ')));
  const folded = stopWords.map((word) => word.normalize('NFD').replace(/\p{M}/gu, ''));
  const filter = defined({
    indexloom_synonyms:
      rules.length > 0
        ? { type: 'synonym_graph', lenient: true, synonyms: rules.map((group) => group.join(', ')) }
        : undefined,
    indexloom_stop_words: folded.length > 0 ? { type: 'stop', stopwords: union(stopWords, folded) } : undefined,
    indexloom_stems: stemmer ? { type: 'stemmer', language: STEMMERS[stemmer] ?? stemmer } : undefined,
  });
  const pairs = WITHOUT_SPACES.includes(language) ? ['cjk_bigram'] : [];
  // The word is indexed beside its stem, so that the start of it can still be found.
  const stems = stemmer ? ['keyword_repeat', 'indexloom_stems', 'remove_duplicates'] : [];
  const analyzer = (filters: string[]): JsonObject => ({
    type: 'custom',
    tokenizer: language === 'thai' ? 'thai' : 'standard',
    filter: [...FOLDING, ...filters, ...pairs],
  });
  return {
    filter,
    analyzer: { [TEXT_ANALYZER]: analyzer(stems), [TEXT_SEARCH_ANALYZER]: analyzer(Object.keys(filter)) },
  };
}
