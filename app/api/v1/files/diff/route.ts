import * as api from '@/lib/model/api/releases';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { diffFile } from '@/lib/services/files/apply-file';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.diffFile, (context, { body }) =>
  diffFile(context, requirePipelineFile(body.text), body.all),
);
