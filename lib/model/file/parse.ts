import { isPlainObject, omit, sortBy } from 'es-toolkit';
import type { z } from 'zod';
import { pipelineFileSchema, pipelineSchema, type Pipeline, type PipelineFile } from '../definition/pipeline';
import { assertNoErrors, type Path, type Problem } from '../errors';
import { hasErrors } from '../problem';
import { validatePipeline, type ConnectionTypes } from '../validation/validate-pipeline';
import { checkShape } from './check-shape';
import { readYaml } from './read-yaml';
import { salvageProblems } from './salvage';

export interface Parsed<Value> {
  /** Present when the text has the right form, even if it breaks a rule. */
  value?: Value;
  /** Each with its line, and its path from the top of the text. */
  problems: Problem[];
  /** Gives the same lines and paths to problems found later, whose paths start at the pipeline. */
  locate(problems: Problem[]): Problem[];
}

export function parsePipelineFile(text: string): Parsed<PipelineFile> {
  return parse(text, pipelineFileSchema, ['pipeline'], (file) => {
    const types = Object.entries(file.connections ?? {}).map(([name, { type }]) => [name, type] as const);
    return validatePipeline(file.pipeline, new Map(types));
  });
}

/** Reads only what stands under a file's `pipeline` key, as the editor shows it. */
export function parsePipeline(text: string, types?: ConnectionTypes): Parsed<Pipeline> {
  return parse(text, pipelineSchema, [], (pipeline) => validatePipeline(pipeline, types));
}

export type ValidFile = Required<Parsed<PipelineFile>>;

/** Throws all of a file's errors together. What remains in `problems` are warnings. */
export function requirePipelineFile(text: string): ValidFile {
  const parsed = parsePipelineFile(text);
  assertNoErrors(parsed.problems, 'invalid_file');
  return parsed as ValidFile;
}

function parse<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  pipelinePath: [] | [string],
  validate: (value: z.output<Schema>) => Problem[],
): Parsed<z.output<Schema>> {
  const yaml = readYaml(text);
  const place = (problems: Problem[], prefix: Path): Problem[] =>
    problems.map((problem) => {
      if (problem.line !== undefined) return problem;
      const path = [...prefix, ...problem.path];
      return { ...problem, path, line: yaml.lineOf(path) };
    });
  const locate = (problems: Problem[]): Problem[] => place(problems, pipelinePath);
  if (yaml.data === undefined) return { problems: yaml.problems, locate };

  // Editors read the address of a JSON file's schema from this key.
  const data = isPlainObject(yaml.data) ? omit(yaml.data, ['$schema']) : yaml.data;
  const checked = checkShape(schema, data);
  const [key] = pipelinePath;
  const problems = checked.problems
    ? [...place(checked.problems, []), ...locate(salvageProblems(key && isPlainObject(data) ? data[key] : data))]
    : locate(validate(checked.value));
  const value = hasErrors(yaml.problems) ? undefined : checked.value;
  return { value, problems: sortBy([...yaml.problems, ...problems], ['line']), locate };
}
