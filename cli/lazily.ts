import type { Command } from 'commander';
import { IndexloomError, toReport } from '@/lib/model/errors';
import type { ValidFile } from '@/lib/model/file/parse';
import { EXIT, exitStatusOf, type ExitStatus } from './exit-status';
import { printError } from './output/print-error';
import { emitJson } from './output/terminal';
import { readText } from './read-text';

/** A command that gives no status has succeeded. */
type Perform<Args extends unknown[]> = (...args: Args) => Promise<ExitStatus | void>;
type Action<Args extends unknown[]> = (this: Command, ...args: Args) => Promise<void>;

/** The pipeline file that a command was given. */
export interface GivenFile {
  path: string;
  text: string;
  file: ValidFile;
}

/** An action whose code is loaded when it is used. It reports a failure, since the file's name is at hand here. */
export function lazily<Args extends unknown[]>(load: () => Promise<Perform<Args>>): Action<Args> {
  return async function (...args) {
    try {
      process.exitCode = (await (await load())(...args)) ?? EXIT.success;
    } catch (error) {
      printError(error, this.args.at(-1));
      if (this.opts().json) await emitJson({ error: toReport(error) });
      process.exitCode = exitStatusOf(error);
    }
  };
}

/** The same for a command on a valid pipeline file. The problems of whatever it throws are given their lines. */
export function lazilyOnFile<Options>(load: () => Promise<Perform<[GivenFile, Options]>>): Action<[string, Options]> {
  return lazily(async () => {
    const [perform, { requirePipelineFile }] = await Promise.all([load(), import('@/lib/model/file/parse')]);
    return async (path, options) => {
      const text = await readText(path);
      const file = requirePipelineFile(text);
      try {
        return await perform({ path, text, file }, options);
      } catch (error) {
        if (error instanceof IndexloomError) error.report.problems &&= file.locate(error.report.problems);
        throw error;
      }
    };
  });
}
