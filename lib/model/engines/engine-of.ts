import type { EngineType } from '../connections/connection';
import type { EngineDefinition } from './definition';
import { meilisearch } from './meilisearch/meilisearch';
import { elasticsearch, opensearch } from './opensearch/opensearch';
import { stdout } from './stdout';
import { typesense } from './typesense/typesense';

export const ENGINES: Record<EngineType, EngineDefinition> = {
  opensearch,
  elasticsearch,
  meilisearch,
  typesense,
  stdout,
};

export function engineOf(type: EngineType): EngineDefinition {
  return ENGINES[type];
}
