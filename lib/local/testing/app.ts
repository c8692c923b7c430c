import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { pickBy } from 'es-toolkit';
import { waitFor } from '../wait-for';

export interface Launched {
  child: ChildProcess;
  /** Standard output and standard error so far. */
  output(): string;
  /** Resolves to the first match in the output, and fails if the process ends without one. */
  prints(pattern: RegExp): Promise<RegExpExecArray>;
  /** The exit status. */
  ended: Promise<number | null>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs an `indexloom` executable with only the Indexloom variables that are given. */
export function launch(executable: string, args: string[], env: Record<string, string>, cwd?: string): Launched {
  const inherited = pickBy(
    process.env,
    (_, name) => !/^(INDEXLOOM_|VITEST|NODE_OPTIONS|FORCE_COLOR)/.test(String(name)),
  );
  const child = spawn(process.execPath, [executable, ...args], {
    cwd,
    env: { ...inherited, NODE_ENV: 'production', ...env },
  });
  let output = '';
  let hasEnded = false;
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const ended = once(child, 'close').then(([status]) => {
    hasEnded = true;
    return status as number | null;
  });
  return {
    child,
    ended,
    output: () => output,
    async prints(pattern) {
      await waitFor(() => hasEnded || pattern.test(output), { timeoutMs: 180_000 }).catch(() => undefined);
      const match = pattern.exec(output);
      if (!match) throw new Error(`indexloom ${args.join(' ')} did not print ${pattern}:\n${output}`);
      return match;
    },
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}

export const SETUP_LINK = /(http\S+)\/setup\?token=(\S+)\n/;
