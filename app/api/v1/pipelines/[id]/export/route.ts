import * as api from '@/lib/model/api/files';
import { exportFile } from '@/lib/services/files/export-file';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.exportFile, (context, { params }) => exportFile(context, params.id));
