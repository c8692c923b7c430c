import * as api from '@/lib/model/api/session';
import { startSingleSignOn } from '@/lib/services/access/single-sign-on';
import { handlePublic } from '@/lib/services/http/handle';

export const GET = handlePublic(api.startSingleSignOn, (store, { query, request }) =>
  startSingleSignOn(store, query, request),
);
