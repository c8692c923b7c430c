import { Command, CommanderError } from 'commander';
import packageJson from '@/package.json';
import { registerAccessCommands } from './access-commands';
import { registerStart } from './commands/start';
import { registerWeb } from './commands/web';
import { registerWorker } from './commands/worker';
import { EXIT, exitStatusOf } from './exit-status';
import { printError } from './output/print-error';
import { registerFileCommands } from './file-commands';

const program = new Command('indexloom')
  .description(packageJson.description)
  .version(packageJson.version)
  .showHelpAfterError('(add --help for the usage)')
  .exitOverride();

registerStart(program);
registerWeb(program);
registerWorker(program);
registerFileCommands(program);
registerAccessCommands(program);

// A reader that has seen enough, such as `head`, closes the pipe. Whoever is writing finds out from its own write.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
  else {
    printError(error);
    process.exitCode = exitStatusOf(error);
  }
}
