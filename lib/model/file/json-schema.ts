import { z } from 'zod';
import { indexSchema, pipelineFileSchema } from '../definition/pipeline';

/** Generated from the schema that reads the file, so the two cannot differ. Draft 7 is what editors all know. */
export function fileJsonSchema(): Record<string, unknown> {
  const schema = pipelineFileSchema
    .extend({ $schema: z.string().optional() })
    .meta({ title: 'Indexloom pipeline file' });
  return z.toJSONSchema(schema, {
    target: 'draft-7',
    io: 'input',
    reused: 'ref',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === indexSchema)
        jsonSchema.oneOf = [['table'], ['sql', 'key']].map((required) => ({
          type: 'object',
          required,
          properties: Object.fromEntries(required.map((key) => [key, {}])),
        }));
    },
  });
}
