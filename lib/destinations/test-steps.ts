import { randomBytes } from 'node:crypto';
import type { ConnectionTest } from '@/lib/model/connections/connection';
import { toReport } from '@/lib/model/errors';
import { refusedWith } from './failures';

interface Steps {
  reachable(): Promise<unknown>;
  /** Gives the server's version. */
  authenticated(): Promise<string | undefined>;
  /** Must try a delete before it creates anything, so that a key which cannot delete leaves no index behind. */
  writable(name: string): Promise<void>;
}

const SCRATCH_PREFIX = 'indexloom_test_';

export function scratchName(): string {
  return SCRATCH_PREFIX + randomBytes(6).toString('hex');
}

/** Runs an engine's three checks in turn, and reports each on its own. */
export async function testSteps(checks: Steps): Promise<ConnectionTest> {
  const result: ConnectionTest = { ok: true, steps: [] };
  const run = {
    reachable: checks.reachable,
    authenticated: async () => (result.version = await checks.authenticated()),
    writable: () => checks.writable(scratchName()),
  };
  for (const name of ['reachable', 'authenticated', 'writable'] as const) {
    try {
      if (result.ok) await run[name]();
      result.steps.push({ name, status: result.ok ? 'ok' : 'skipped' });
    } catch (error) {
      const { message, remedy } = toReport(error);
      const scoped = name === 'writable' && refusedWith(error, 401, 403);
      const scope = ` The test writes to "${SCRATCH_PREFIX}*", so a key that is limited to other indexes fails it and may still work.`;
      result.ok = false;
      result.steps.push({ name, status: 'failed', message, remedy: scoped ? remedy + scope : remedy });
    }
  }
  return result;
}
