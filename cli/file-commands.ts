import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import { IMPORT_ENGINES, IMPORT_TOOLS } from '@/lib/model/import/conversion';
import { RUN_MODES } from '@/lib/model/runs/run';
import { lazily, lazilyOnFile } from './lazily';

const FILE = ['<file>', 'a pipeline file, in YAML or JSON; - for standard input'] as const;
const INDEX = ['--index <name>', "an entry's name; may be left out when the file has only one"] as const;
const CHANGE_CONNECTIONS = [
  '--change-connections',
  'allow the file to move a connection that another pipeline or a live run uses, or to discard a stored secret',
] as const;

const SERVER = ['--server <url>', 'work through the API of this install, with the key in INDEXLOOM_API_KEY'] as const;

/** Only declares them. Each is loaded when it is used, so that no command waits for another's libraries. */
export function registerFileCommands(program: Command): void {
  program
    .command('check')
    .description('Check a pipeline file against its source and its destinations')
    .argument(...FILE)
    .addOption(modeOption('also check what this mode needs, and print the SQL that is missing'))
    .option('--fix', 'run that SQL')
    .option('--json', 'print the findings as JSON')
    .action(lazilyOnFile(async () => (await import('./commands/check')).check));

  program
    .command('preview')
    .description('Print documents as NDJSON')
    .argument(...FILE)
    .option(...INDEX)
    .option('--destination <connection>', "encode them for this destination's engine")
    .option('--key <values...>', 'only these rows; a composite key takes one value for each column')
    .option('--limit <count>', 'how many to print (default: 10)', parseCount)
    .addOption(new Option('--all', 'print every document').conflicts('limit'))
    .action(lazilyOnFile(async () => (await import('./commands/preview')).preview));

  program
    .command('mapping')
    .description("Print an engine's mapping as JSON")
    .argument(...FILE)
    .option(...INDEX)
    .option('--destination <connection>', 'may be left out when the file has only one')
    .action(lazilyOnFile(async () => (await import('./commands/mapping')).mapping));

  program
    .command('run')
    .description('Save a pipeline file, and run it in this process or on a server; verify saves nothing')
    .argument(...FILE)
    .addOption(modeOption('the kind of run'))
    .option('--index <name>', 'only this entry, and those that share its index')
    .option('--allow-shrink', 'go on even when an index would shrink by more than maxShrink')
    .option(...CHANGE_CONNECTIONS)
    .option('--json', 'print the outcome as one line of JSON')
    .option(...SERVER)
    .action(lazilyOnFile(async () => (await import('./commands/run')).run));

  program
    .command('stop')
    .description("Cancel a pipeline's unfinished runs, and release live sync's slot and publication")
    .argument('<pipeline>', 'its name, or its file')
    .option('--force', 'stop even when the source cannot be reached, which leaves the slot there')
    .option(...SERVER)
    .action(lazily(async () => (await import('./commands/stop')).stop));

  program
    .command('apply')
    .description('Save the connections and the pipeline of a file')
    .argument(...FILE)
    .option('--dry-run', 'show what would change, and save nothing')
    .addOption(
      new Option('--wait', 'wait until live sync serves the new version, holds it or fails').conflicts('dryRun'),
    )
    .option(...CHANGE_CONNECTIONS)
    .option('--json', 'print the changes as JSON')
    .option(...SERVER)
    .action(lazily(async () => (await import('./commands/apply')).apply));

  program
    .command('diff')
    .description('Show what a file would do to the documents that serve, and what that would cost')
    .argument(...FILE)
    .option('--all', 'compare every row, and not a sample')
    .option('--json', 'print the changes as JSON')
    .option(...SERVER)
    .action(lazilyOnFile(async () => (await import('./commands/diff')).diff));

  program
    .command('test')
    .description("Run a file's search tests on the indexes that serve")
    .argument(...FILE)
    .option('--json', 'print the results as JSON')
    .option(...SERVER)
    .action(lazilyOnFile(async () => (await import('./commands/search-tests')).test));

  const releaseCommand = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('<pipeline>', 'its name, or its file')
      .option('--index <name>', "only this entry's index")
      .option(...SERVER);
  releaseCommand('promote', 'Serve a held release').action(
    lazily(async () => (await import('./commands/release')).promote),
  );
  releaseCommand('discard', 'Drop a held release or, where there is none, the previous index').action(
    lazily(async () => (await import('./commands/release')).discard),
  );
  releaseCommand('rollback', 'Take back the last release, with no rebuild')
    .option('--to <version>', 'go back to this version, if it is still kept', parseCount)
    .action(lazily(async () => (await import('./commands/release')).rollback));

  program
    .command('types')
    .description("Print a TypeScript type for each entry's documents, as the engine gives them back")
    .argument(...FILE)
    .option('--destination <connection>', 'may be left out when the file has only one')
    .action(lazilyOnFile(async () => (await import('./commands/types')).types));

  program
    .command('export')
    .description('Print a saved pipeline as a file, with references in place of its secrets')
    .argument('<name>', "the pipeline's name")
    .option(...SERVER)
    .action(lazily(async () => (await import('./commands/export')).exportFile));

  program
    .command('import')
    .description("Print another tool's configuration as a pipeline file, and list what cannot be carried over")
    .addArgument(new Argument('<tool>').choices(IMPORT_TOOLS))
    .argument('<file>', "PGSync's schema.json; or flusso.toml, or one of flusso's schema files")
    .option('--source <url>', 'a database to read types and joins from')
    .addOption(new Option('--engine <type>', 'what the tool writes to').choices(IMPORT_ENGINES).default('opensearch'))
    .option('--name <name>', 'for the pipeline')
    .action(lazily(async () => (await import('./commands/import')).importFile));

  program
    .command('schema')
    .description('Print the JSON Schema of the pipeline file')
    .action(lazily(async () => (await import('./commands/schema')).schema));
}

function modeOption(description: string): Option {
  return new Option('--mode <mode>', description).choices(RUN_MODES).default('full');
}

function parseCount(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('It must be a whole number above zero.');
}
