import * as api from '@/lib/model/api/releases';
import { requirePipelineFile } from '@/lib/model/file/parse';
import { handle } from '@/lib/services/http/handle';
import { testFile } from '@/lib/services/releases/search-tests';

export const POST = handle(api.testFile, (context, { body }) =>
  testFile(context, requirePipelineFile(body.text).value),
);
