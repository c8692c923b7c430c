import { afterAll, beforeAll } from 'vitest';
import { waitFor } from '@/lib/local/testing';
import { getRun, type RunDetail } from '@/lib/model/api/runs';
import { createRig, type Rig } from '@/lib/sync/testing/rig';
import { startTestApi, type TestApi } from './test-api';

/** The API and a worker on one app database, for the tests of a file. */
export function useApiRig() {
  const [api, rig] = [{} as TestApi, {} as Rig];
  beforeAll(async () => {
    Object.assign(api, await startTestApi());
    Object.assign(rig, await createRig({ ...api.store, drop: api.close }));
    await rig.startWorker();
  });
  afterAll(() => rig.close(), 180_000);

  const ended = ({ id }: { id: number }): Promise<RunDetail> =>
    waitFor(() => api.editor.call(getRun, { params: { id } }).then((run) => run.finishedAt !== null && run), {
      timeoutMs: 80_000,
      intervalMs: 100,
      what: `run ${id} to end`,
    });
  return { api, rig, ended };
}
