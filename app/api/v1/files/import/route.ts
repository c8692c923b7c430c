import * as api from '@/lib/model/api/files';
import { handle } from '@/lib/services/http/handle';
import { importFiles } from '@/lib/services/import/import-files';

export const POST = handle(api.importFiles, (context, { body }) => importFiles(context, body));
