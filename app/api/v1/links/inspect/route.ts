import * as api from '@/lib/model/api/session';
import { inspectLink } from '@/lib/services/access/redeem-link';
import { handlePublic } from '@/lib/services/http/handle';

export const POST = handlePublic(api.inspectLink, (store, { body }) => inspectLink(store, body.token));
