import * as connections from './connections';
import * as pipelines from './pipelines';

/** The modules that declare endpoints, under their headings in the OpenAPI document. */
export const AREAS: Record<string, object> = {
  Connections: connections,
  Pipelines: pipelines,
};
