import { once } from 'es-toolkit';
import * as api from '@/lib/model/api/system';
import { openApiDocument } from '@/lib/model/api/openapi';
import { handlePublic } from '@/lib/services/http/handle';

export const GET = handlePublic(api.getOpenApi, once(openApiDocument));
