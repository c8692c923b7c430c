import * as api from '@/lib/model/api/files';
import { withApp, type AppOptions } from '../app/app';
import { emit } from '../output/terminal';
import { pipelineNamed } from '../pipeline-named';

export async function exportFile(name: string, options: AppOptions): Promise<void> {
  await emit(
    await withApp('export', options, async (app) =>
      app.call(api.exportFile, { params: await pipelineNamed(app, name) }),
    ),
  );
}
