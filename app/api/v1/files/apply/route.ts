import * as api from '@/lib/model/api/files';
import { applyFile } from '@/lib/services/files/apply-file';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.applyFile, (context, { body }) => applyFile(context, body));
