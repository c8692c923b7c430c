import * as api from '@/lib/model/api/files';
import { fileJsonSchema } from '@/lib/model/file/json-schema';
import { handlePublic } from '@/lib/services/http/handle';

export const GET = handlePublic(api.getFileSchema, fileJsonSchema);
