import * as api from '@/lib/model/api/system';
import { handlePublic } from '@/lib/services/http/handle';

export const GET = handlePublic(api.getLiveness, () => ({ status: 'ok' as const }));
