import type { Command } from 'commander';
import { addWebOptions } from './address';
import { lazily } from './lazily';

export function registerAccessCommands(program: Command): void {
  addWebOptions(program.command('reset-password'))
    .description("Print a one-time link that sets a user's password; --host and --port say where the app is served")
    .argument('<email>', "the user's address")
    .action(lazily(async () => (await import('./commands/reset-password')).resetPassword));

  program
    .command('rotate-secret')
    .description('Encrypt the stored secrets with INDEXLOOM_NEW_SECRET in place of INDEXLOOM_SECRET')
    .action(lazily(async () => (await import('./commands/rotate-secret')).rotateSecret));
}
