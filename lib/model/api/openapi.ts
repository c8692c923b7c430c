import { groupBy, mapValues } from 'es-toolkit';
import { z } from 'zod';
import { connectionSchema } from '../connections/connection';
import { indexSchema, pipelineSchema } from '../definition/pipeline';
import { errorReportSchema } from '../errors';
import { AREAS } from './areas';
import { API_ROOT, successStatus, type Endpoint } from './endpoint';

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Describe = (name: string, schema: z.ZodType, io: 'input' | 'output') => JsonSchema;

export interface Operation extends Endpoint {
  operationId: string;
  tag: string;
}

/** Written once under these names, and referred to wherever they are used. */
const SHARED = { Error: errorReportSchema, Connection: connectionSchema, Pipeline: pipelineSchema, Index: indexSchema };
const SCHEMAS = '#/components/schemas/';

export function operations(): Operation[] {
  return Object.entries(AREAS).flatMap(([tag, area]) =>
    Object.entries(area)
      .filter(([, exported]) => 'method' in Object(exported))
      .map(([operationId, endpoint]) => ({ ...(endpoint as Endpoint), operationId, tag })),
  );
}

export function openApiDocument(): { openapi: string; [key: string]: unknown } {
  const schemas: Record<string, unknown> = {};
  const describe: Describe = (name, schema, io) => convert(schemas, name, schema, io);
  const paths = mapValues(
    groupBy(operations(), (operation): string => API_ROOT + operation.path),
    (group) => Object.fromEntries(group.map((one) => [one.method.toLowerCase(), describeOperation(one, describe)])),
  );
  return {
    openapi: '3.1.0',
    info: { title: 'Indexloom', version: '1' },
    tags: Object.keys(AREAS).map((name) => ({ name })),
    paths,
    components: {
      schemas,
      securitySchemes: {
        key: { type: 'http', scheme: 'bearer' },
        session: { type: 'apiKey', in: 'cookie', name: 'indexloom.session_token' },
      },
    },
  };
}

function describeOperation(operation: Operation, describe: Describe): object {
  const { operationId, tag, summary, description, role, params, query, body, response, produces } = operation;
  const json = (schema: JsonSchema): object => ({ 'application/json': { schema } });
  const parameters = (place: string, schema?: z.ZodObject): object[] => {
    const { properties = {}, required = [] } = schema ? describe(`${operationId}.${place}`, schema, 'input') : {};
    return Object.entries(properties).map(([name, schema]) => ({
      name,
      in: place,
      required: required.includes(name),
      schema,
    }));
  };
  const content = response
    ? json(describe(`${operationId}.reply`, response, 'output'))
    : produces && { [produces]: { schema: { type: 'string' } } };
  return {
    operationId,
    tags: [tag],
    summary,
    description,
    'x-role': role,
    security: role === 'public' ? [] : [{ key: [] }, { session: [] }],
    parameters: [...parameters('path', params), ...parameters('query', query)],
    requestBody: body && { required: true, content: json(describe(`${operationId}.body`, body, 'input')) },
    responses: {
      [successStatus(operation)]: { description: 'Success', content },
      default: { description: 'Failure', content: json(describe('Error', errorReportSchema, 'output')) },
    },
  };
}

/** zod keeps what is shared or recursive under each schema's `$defs`; OpenAPI wants it under the components. */
function convert(schemas: Record<string, unknown>, ...[name, schema, io]: Parameters<Describe>): JsonSchema {
  const names = new Map<unknown, string>(Object.entries(SHARED).map(([id, shared]) => [shared, id]));
  const metadata = z.registry<z.core.GlobalMeta>();
  metadata.get = (part) => ({ ...z.globalRegistry.get(part), id: names.get(part) });
  const options = { io, metadata, unrepresentable: 'any' } as const;
  // In a tuple the schema is never the root, which zod would refer to as "#".
  const converted = z.toJSONSchema(z.tuple([schema]), options);
  const home = (id: string): string => (Object.hasOwn(SHARED, id) ? id : `${name}.${id}`);
  const { prefixItems, $defs = {} } = JSON.parse(JSON.stringify(converted), (key, value: unknown) =>
    key === '$ref' ? SCHEMAS + home(String(value).replace('#/$defs/', '')) : value,
  ) as JsonSchema;
  for (const [id, definition] of Object.entries($defs)) schemas[home(id)] ??= definition;
  return prefixItems![0] as JsonSchema;
}
