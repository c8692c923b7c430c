import * as api from '@/lib/model/api/system';
import { checkReadiness } from '@/lib/services/check-readiness';
import { handlePublic } from '@/lib/services/http/handle';

export const GET = handlePublic(api.getReadiness, checkReadiness);
