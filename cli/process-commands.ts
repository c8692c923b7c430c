import type { Command } from 'commander';
import { addWebOptions } from './address';
import { lazily } from './lazily';

export function registerProcessCommands(program: Command): void {
  addWebOptions(program.command('start'))
    .description('Start the web app and a worker')
    .action(lazily(async () => (await import('./commands/start')).start));

  addWebOptions(program.command('web'))
    .description('Serve the web app and the API')
    .action(lazily(async () => (await import('./commands/web')).web));

  program
    .command('worker')
    .description('Work on runs; start any number, on any number of machines')
    .action(lazily(async () => (await import('./commands/worker')).worker));
}
