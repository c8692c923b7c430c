import * as api from '@/lib/model/api/session';
import { finishSingleSignOn } from '@/lib/services/access/single-sign-on';
import { handlePublic } from '@/lib/services/http/handle';

export const GET = handlePublic(api.finishSingleSignOn, (store, { query, request }) =>
  finishSingleSignOn(store, query, request),
);
