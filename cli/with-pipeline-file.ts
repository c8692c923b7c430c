import { IndexloomError } from '@/lib/model/errors';
import { requirePipelineFile, type ValidFile } from '@/lib/model/file/parse';
import { readText } from './read-text';

/** Reads a valid file for `work`, and gives lines to the problems of whatever that throws. */
export async function withPipelineFile<Result>(
  path: string,
  work: (file: ValidFile, text: string) => Promise<Result>,
): Promise<Result> {
  const text = await readText(path);
  const file = requirePipelineFile(text);
  try {
    return await work(file, text);
  } catch (error) {
    if (error instanceof IndexloomError) error.report.problems &&= file.locate(error.report.problems);
    throw error;
  }
}
