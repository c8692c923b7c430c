import type { Command } from 'commander';
import { toReport } from '@/lib/model/errors';
import { exitStatusOf, type ExitStatus } from './exit-status';
import { printError } from './output/print-error';
import { emitJson } from './output/terminal';

/** An action whose code is loaded when it is used. It reports a failure, since the file's name is at hand here. */
export function lazily<Args extends unknown[]>(
  load: () => Promise<(...args: Args) => Promise<ExitStatus>>,
): (this: Command, ...args: Args) => Promise<void> {
  return async function (...args) {
    try {
      process.exitCode = await (await load())(...args);
    } catch (error) {
      printError(error, this.args.at(-1));
      if (this.opts().json) await emitJson({ error: toReport(error) });
      process.exitCode = exitStatusOf(error);
    }
  };
}
