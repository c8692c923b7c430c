import { median } from 'es-toolkit';
import type { Workbench } from './workbench';

/** One line of the printed table. */
export interface Figure {
  work: string;
  measured: string;
  baseline?: string;
  target: string;
  met: boolean;
}

export const MEMORY_LIMIT_MB = 300;
const WARM_UP_ROUNDS = 3;

export const count = (number: number): string => number.toLocaleString('en');
export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
export const megabytes = (mb: number): string => `${Math.round(mb)} MB`;

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Takes the measurement `repeats` times, and gives the median of each of its parts. */
export async function medians<Part extends string>(
  { repeats, signal }: Workbench,
  measure: () => Promise<Record<Part, number>>,
): Promise<Record<Part, number>> {
  const samples: Record<Part, number>[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    signal.throwIfAborted();
    const sample = await measure();
    samples.push(sample);
    console.error(
      `  ${Object.entries<number>(sample)
        .map(([part, value]) => `${part} ${Math.round(value)}`)
        .join(', ')}`,
    );
  }
  const parts = Object.keys(samples[0] ?? {}) as Part[];
  return Object.fromEntries(parts.map((part) => [part, median(samples.map((sample) => sample[part]))])) as Record<
    Part,
    number
  >;
}

/** The same, once OpenSearch has compiled its code. Until then each turn is faster than the last, whoever takes it. */
export async function warmMedians<Part extends string>(
  bench: Workbench,
  measure: () => Promise<Record<Part, number>>,
): Promise<Record<Part, number>> {
  for (let round = 0; round < WARM_UP_ROUNDS && !bench.signal.aborted; round++) await measure();
  return medians(bench, measure);
}

/** The nearest-rank percentile. */
export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
}

export function ratioFigure(
  work: string,
  { productMs, baselineMs }: Record<'productMs' | 'baselineMs', number>,
  baseline: string,
  limit: number,
): Figure {
  const ratio = productMs / baselineMs;
  return {
    work,
    measured: `${seconds(productMs)}, ${ratio.toFixed(2)} times`,
    baseline: `${baseline}: ${seconds(baselineMs)}`,
    target: `at most ${limit} times`,
    met: ratio <= limit,
  };
}

export function memoryFigure(work: string, mb: number, ms: number): Figure {
  return {
    work,
    measured: `${megabytes(mb)}, in ${seconds(ms)}`,
    target: `worker under ${megabytes(MEMORY_LIMIT_MB)}`,
    met: mb < MEMORY_LIMIT_MB,
  };
}

export function markdownTable(header: string[], rows: (string | number)[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
