// `npm run chaos`: see docs/performance.md.
import { randomInt } from 'node:crypto';
import { program } from 'commander';
import { sumBy } from 'es-toolkit';
import { onInterrupt } from '@/cli/interrupted';
import { startTestServers, testServers } from '@/lib/local/testing/test-servers';
import { createRandom } from '@/lib/sources/postgres/testing/random';
import { markdownTable, seconds } from '../figures';
import { positiveInteger } from '../options';
import { FAULTS, type FaultName } from './faults';
import { runChaos, type Round } from './run-chaos';

const { seed, faults: count } = program
  .name('npm run chaos --')
  .option('--seed <number>', 'decides the writes and the faults', positiveInteger, randomInt(1, 1e6))
  .option('--faults <number>', 'how many faults to inject', positiveInteger, 20)
  .parse()
  .opts<{ seed: number; faults: number }>();

// Dealt like cards, so that every kind comes up equally often.
const random = createRandom(seed);
const faults: FaultName[] = [];
while (faults.length < count) {
  const deck = Object.keys(FAULTS) as FaultName[];
  while (deck.length > 0) faults.push(...deck.splice(random.int(0, deck.length - 1), 1));
}

function printRound({ faults, rebuilt, transactions, convergedMs, wrong }: Round): void {
  const outcome = wrong.length > 0 ? `${wrong.length} WRONG` : `right after ${seconds(convergedMs)}`;
  console.error(`${[...(rebuilt ? ['rebuild'] : []), ...faults].join(', ')}: ${transactions} transactions, ${outcome}`);
}

console.error(`Seed ${seed}`);
const signal = onInterrupt();
const stopServers = await startTestServers();
const rounds = await runChaos({
  seed,
  faults: faults.slice(0, count),
  engines: testServers(),
  signal,
  onRound: printRound,
}).finally(stopServers);

const totals = {
  Seed: seed,
  Faults: count,
  Rounds: rounds.length,
  Transactions: sumBy(rounds, (round) => round.transactions),
  'Documents compared': sumBy(rounds, (round) => round.documents * 2),
  Wrong: sumBy(rounds, (round) => round.wrong.length),
  'Longest wait to converge': seconds(Math.max(...rounds.map((round) => round.convergedMs))),
};
console.log(markdownTable(Object.keys(totals), [Object.values(totals)]));
