// `npm run bench`: see docs/performance.md.
import { availableParallelism, cpus, totalmem } from 'node:os';
import { Argument, program } from 'commander';
import { onInterrupt } from '@/cli/interrupted';
import { withClient } from '@/lib/local/with-client';
import { withCleanUp, type Defer } from './clean-up';
import { compareMeilisearch, incremental, verifyOpenSearch } from './comparisons';
import { markdownTable, type Figure } from './figures';
import { history } from './history';
import { liveBurst, liveFanOut, liveLatency, liveOvertake, liveRate, liveTransaction, liveUnmapped } from './live';
import { copy, discard, largeDocuments, meilisearch, million, opensearch } from './loads';
import { positiveInteger } from './options';
import { preview } from './preview';
import { releases } from './releases';
import { arrayJoin, breadcrumbs } from './shapes';
import { takeover } from './takeover';
import { openWorkbench, type BenchOptions, type Workbench } from './workbench';

const ROWS = {
  discard,
  opensearch,
  meilisearch,
  copy,
  million,
  breadcrumbs,
  'array-join': arrayJoin,
  'large-documents': largeDocuments,
  incremental,
  'verify-opensearch': verifyOpenSearch,
  'compare-meilisearch': compareMeilisearch,
  'live-latency': liveLatency,
  'live-rate': liveRate,
  'live-unmapped': liveUnmapped,
  'live-overtake': liveOvertake,
  'live-burst': liveBurst,
  'live-transaction': liveTransaction,
  'live-fan-out': liveFanOut,
  takeover,
  releases,
  preview,
  history,
} satisfies Record<string, (bench: Workbench, defer: Defer) => Promise<Figure[]>>;

program
  .name('npm run bench --')
  .addArgument(new Argument('[rows...]', 'what to measure; by default, everything').choices(Object.keys(ROWS)))
  .option('--repeats <number>', 'how often to take each measurement', positiveInteger, 3)
  .option('--products <number>', 'the size of the reference shop; other sizes follow it', positiveInteger, 100_000)
  .option('--opensearch <url>', 'a running OpenSearch to use')
  .parse();

async function describeMachine({ serverUrl }: Workbench): Promise<string> {
  const { rows } = await withClient(serverUrl, (client) => client.query('SHOW server_version'));
  const hardware = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}; Node ${process.versions.node}; Postgres ${parseFloat(rows[0].server_version)}.`;
}

const signal = onInterrupt();
const figures: Figure[] = [];
await withCleanUp(async (defer) => {
  const bench = await openWorkbench(program.opts<BenchOptions>(), signal, defer);
  for (const name of (program.args.length > 0 ? program.args : Object.keys(ROWS)) as (keyof typeof ROWS)[]) {
    if (signal.aborted) break;
    console.error(name);
    try {
      const found = await withCleanUp((defer) => ROWS[name](bench, defer));
      for (const { measured } of found) console.error(`  = ${measured}`);
      figures.push(...found);
    } catch (error) {
      // The other rows are still worth having.
      console.error(error);
      process.exitCode = 1;
    }
  }
  const rows = figures.map(({ work, measured, baseline = '', target, met }) => [
    work,
    measured,
    baseline,
    target,
    met ? 'yes' : '**no**',
  ]);
  console.log(
    `\n${markdownTable(['Work', 'Measured', 'Baseline', 'Target', 'Met'], rows)}\n\n${await describeMachine(bench)}`,
  );
});
