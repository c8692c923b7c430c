import type { z } from 'zod';
import type { Endpoint, Reply } from '@/lib/model/api/endpoint';
import * as files from '@/lib/model/api/files';
import * as pipelines from '@/lib/model/api/pipelines';
import * as rejections from '@/lib/model/api/rejections';
import * as releases from '@/lib/model/api/releases';
import * as runs from '@/lib/model/api/runs';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { commandContext, type Context } from '@/lib/services/context';
import { applyFile, diffFile } from '@/lib/services/files/apply-file';
import { exportFile } from '@/lib/services/files/export-file';
import type { Input } from '@/lib/services/http/read-input';
import { listPipelineNames } from '@/lib/services/pipelines/manage-pipelines';
import { listRejections } from '@/lib/services/rejections/list-rejections';
import { discardRelease, promoteRelease, rollBack } from '@/lib/services/releases/control-release';
import { getRollout } from '@/lib/services/releases/rollout';
import { testFile } from '@/lib/services/releases/search-tests';
import { getRun, listDrift, listRunEvents } from '@/lib/services/runs/read-runs';
import { stopPipeline } from '@/lib/services/runs/control-runs';
import type { Store } from '@/lib/store/store';
import type { App } from './app';

type Operation<E extends Endpoint> = (
  context: Context,
  input: Input<E>,
) => Promise<E extends { response: infer Schema extends z.ZodType } ? z.input<Schema> : string>;

function serve<E extends Endpoint>(
  endpoint: E,
  operation: Operation<E>,
): [Endpoint, (context: Context, input: never) => Promise<unknown>] {
  return [endpoint, operation];
}

/** The routes that commands use, without HTTP. */
const OPERATIONS = new Map([
  serve(files.applyFile, (context, { body }) => applyFile(context, body)),
  serve(files.exportFile, async (context, { params }) => (await exportFile(context, params.id)).text),
  serve(pipelines.listPipelineNames, async (context) => ({ items: await listPipelineNames(context) })),
  serve(rejections.listRejections, (context, { params, query }) => listRejections(context, params.id, query)),
  serve(releases.diffFile, (context, { body }) => diffFile(context, requirePipelineFile(body.text), body.all)),
  serve(releases.testFile, (context, { body }) => testFile(context, requirePipelineFile(body.text).value)),
  serve(releases.getRollout, (context, { params }) => getRollout(context, params.id)),
  serve(releases.promoteRelease, (context, { params, body }) => promoteRelease(context, params.id, body)),
  serve(releases.rollBack, (context, { params, body }) => rollBack(context, params.id, body)),
  serve(releases.discardRelease, async (context, { params, body }) => ({
    items: await discardRelease(context, params.id, body),
  })),
  serve(runs.getRun, (context, { params }) => getRun(context, params.id)),
  serve(runs.listRunEvents, (context, { params, query }) => listRunEvents(context, params.id, query)),
  serve(runs.listDrift, (context, { params, query }) => listDrift(context, params.id, query)),
  serve(runs.stopPipeline, (context, { params, body }) => stopPipeline(context, params.id, body)),
]);

export function localApp(store: Store): App {
  return {
    store,
    async call(endpoint, values) {
      const result = await OPERATIONS.get(endpoint)!(commandContext(store), values as never);
      return (endpoint.response?.parse(result) ?? result) as Reply<typeof endpoint>;
    },
  };
}
