import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { IndexloomError } from '@/lib/model/errors';
import { listenError } from './ports';
import type { User } from './server-user';
import { waitFor } from './wait-for';

/** Where a server keeps its files, and how it is reached. */
export interface Placement {
  folder: string;
  port: number;
  /** Leaves the terminal's process group, so that Ctrl-C does not stop it before its clients. */
  detached?: boolean;
}

export interface RunningServer {
  url: string;
  pid: number;
  stop(): Promise<void>;
}

interface Launch extends Placement {
  title: string;
  command: string;
  args: string[];
  env?: Record<string, string>;
  user?: User;
  isReady(): Promise<boolean>;
}

/** Starts a server that logs to `server.log` in its folder, and resolves to its process id once it answers. */
export async function launchServer(launch: Launch): Promise<number> {
  const { title, folder, port } = launch;
  if (await listenError(port)) {
    throw new IndexloomError('port_busy', `The local ${title} uses port ${port}, which another program has taken.`, {
      remedy: `Stop that program (lsof -i :${port} names it), then try again.`,
    });
  }

  const logPath = join(folder, 'server.log');
  const log = await open(logPath, 'w');
  const child = spawn(launch.command, launch.args, {
    ...launch.user,
    cwd: folder,
    // The rest of this environment holds secrets, and settings such as PGPORT that are meant for other servers.
    env: { PATH: process.env.PATH, NODE_ENV: 'production', LC_ALL: 'C', ...launch.env },
    stdio: ['ignore', log.fd, log.fd],
    detached: launch.detached,
  });
  await once(child, 'spawn').finally(() => log.close());
  child.unref();

  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const answered = await waitFor(() => hasExited() || launch.isReady(), { timeoutMs: 180_000 }).catch(() => false);
  if (answered && !hasExited() && child.pid) return child.pid;

  child.kill('SIGKILL');
  const lastLines = (await readFile(logPath, 'utf8')).trim().split('\n').slice(-8).join('\n');
  throw new IndexloomError('server_failed', `The local ${title} did not start:\n${lastLines}`, {
    remedy: `Its log is ${logPath}.`,
  });
}

/** False when there is no such process: it can end at any moment. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

export async function isRunning(pid: number): Promise<boolean> {
  if (!send(pid, 0)) return false;
  // In a container with no init, an orphan that has ended stays listed as a zombie.
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  return !/\) Z /.test(stat);
}

/** Sends each signal in turn, ten seconds apart, until the process has ended. */
export async function stopProcess(pid: number, signals: NodeJS.Signals[] = ['SIGTERM', 'SIGKILL']): Promise<void> {
  for (const signal of signals) {
    if (!(await isRunning(pid)) || !send(pid, signal)) return;
    await waitFor(async () => !(await isRunning(pid)), { timeoutMs: 10_000, intervalMs: 20 }).catch(() => undefined);
  }
}

export async function answersOk(url: string, headers: Record<string, string> = {}): Promise<boolean> {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(5_000) }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok ?? false;
}
