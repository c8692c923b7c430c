import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import packageJson from '../package.json';
import { registerAccessCommands } from './access-commands';
import { EXIT, exitStatusOf } from './exit-status';
import { printError } from './output/print-error';
import { registerFileCommands } from './file-commands';
import { registerProcessCommands } from './process-commands';

// On a large machine V8 lets the heap grow to four times what is alive, and a load then fills that with garbage.
// Much less room than this makes it collect so often that loads slow down.
setFlagsFromString('--heap-growing-percent=150');

const program = new Command('indexloom')
  .description(packageJson.description)
  .version(packageJson.version)
  .showHelpAfterError('(add --help for the usage)')
  .exitOverride();

registerProcessCommands(program);
registerFileCommands(program);
registerAccessCommands(program);

// Whoever is writing finds out from its own write that the pipe is closed or the disk full.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
  else {
    printError(error);
    process.exitCode = exitStatusOf(error);
  }
}
