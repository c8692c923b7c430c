import type { JsonObject } from '@/lib/model/definition/primitives';

/** OpenSearch began as a fork of Elasticsearch, and one definition and one writer serve both. This is where they part. */
export interface Flavour {
  /** Also its key under `options`. */
  type: 'opensearch' | 'elasticsearch';
  label: string;
  vector: { type: string; sizeKey: string; maxSize: number };
  /** The option that says how far into a text words are marked. */
  highlightLimit: string;
}

export const FLAVOURS: Record<Flavour['type'], Flavour> = {
  opensearch: {
    type: 'opensearch',
    label: 'OpenSearch',
    vector: { type: 'knn_vector', sizeKey: 'dimension', maxSize: 16_000 },
    highlightLimit: 'max_analyzer_offset',
  },
  elasticsearch: {
    type: 'elasticsearch',
    label: 'Elasticsearch',
    vector: { type: 'dense_vector', sizeKey: 'dims', maxSize: 4096 },
    highlightLimit: 'max_analyzed_offset',
  },
};

export function isVector({ type }: JsonObject): boolean {
  return ['knn_vector', 'dense_vector', 'sparse_vector'].includes(String(type));
}
