import type { Pipeline } from './pipeline';

/** Follows renamed connections. An index is named after the source, so a renamed source leaves its old name as the prefix. */
export function renameConnections(pipeline: Pipeline, newNames: ReadonlyMap<string, string>): Pipeline {
  const source = newNames.get(pipeline.source) ?? pipeline.source;
  const destinations = pipeline.destinations.map(({ connection, ...options }) => {
    const { indexPrefix = '' } = options;
    const pin = source !== pipeline.source && typeof indexPrefix === 'string' && indexPrefix.trim() === '';
    return {
      connection: newNames.get(connection) ?? connection,
      ...options,
      ...(pin && { indexPrefix: pipeline.source }),
    };
  });
  return { ...pipeline, source, destinations };
}
