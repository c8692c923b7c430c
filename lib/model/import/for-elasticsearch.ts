import { mapValues } from 'es-toolkit';
import type { Connection } from '../connections/connection';
import { isParent, type Field } from '../definition/field';
import type { PipelineFile } from '../definition/pipeline';

/** The converters write for OpenSearch. What they carry over suits Elasticsearch too, under that engine's name. */
export function forElasticsearch({ connections = {}, pipeline, ...file }: PipelineFile): PipelineFile {
  const indexes = pipeline.indexes.map(({ options, fields, ...entry }) => ({
    ...entry,
    options: options && { elasticsearch: options.opensearch },
    fields: fields?.map(movedField),
  }));
  return { ...file, connections: mapValues(connections, movedConnection), pipeline: { ...pipeline, indexes } };
}

function movedConnection(connection: Connection): Connection {
  return connection.type === 'opensearch' ? { ...connection, type: 'elasticsearch' } : connection;
}

function movedField(field: Field): Field {
  const options = field.options && { elasticsearch: field.options.opensearch };
  return isParent(field) ? { ...field, options, fields: field.fields.map(movedField) } : { ...field, options };
}
