import { parse as parseToml, TomlError } from 'smol-toml';
import type { z } from 'zod';
import { assertNoErrors, type Problem } from '../errors';
import { checkShape, findUnsafe } from '../file/check-shape';
import { readYaml, sizeProblem, type YamlText } from '../file/read-yaml';
import { errorAt } from '../problem';
import type { ForeignFile } from './conversion';

export function isToml({ name }: Pick<ForeignFile, 'name'>): boolean {
  return /\.toml$/i.test(name);
}

/** Reads another tool's TOML, YAML or JSON. An import has several files, so each error names its own. */
export function readForeign<Schema extends z.ZodType>(file: ForeignFile, schema: Schema): z.output<Schema> {
  const { data, problems, lineOf } = isToml(file) ? readToml(file.text) : readYaml(file.text);
  const checked = problems.length > 0 ? { problems } : checkShape(schema, data);
  const located = (checked.problems ?? []).map(({ line, ...problem }): Problem => {
    const place = [file.name, line ?? lineOf?.(problem.path)].filter(Boolean).join(':');
    return { ...problem, message: `${place}: ${problem.message}` };
  });
  assertNoErrors(located, 'invalid_file');
  return checked.value as z.output<Schema>;
}

function readToml(text: string): Omit<YamlText, 'lineOf'> & Partial<YamlText> {
  const tooLarge = sizeProblem(text);
  if (tooLarge) return { data: undefined, problems: [tooLarge] };
  try {
    const parsed = parseToml(text.replace(/^\uFEFF/, ''));
    const unsafe = findUnsafe(parsed);
    if (unsafe) return { data: undefined, problems: [unsafe] };
    // Through JSON, which leaves plain objects and turns dates into text.
    return { data: JSON.parse(JSON.stringify(parsed)), problems: [] };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the library's message is a piece of the file, which may hold a password.
    const [message = ''] = error.message.split('\n');
    return { data: undefined, problems: [{ ...errorAt([], 'syntax', message), line: error.line }] };
  }
}
