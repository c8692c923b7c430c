import * as api from '@/lib/model/api/session';
import { redeemLink } from '@/lib/services/access/redeem-link';
import { handlePublic } from '@/lib/services/http/handle';

export const POST = handlePublic(api.redeemLink, (store, { body }) => redeemLink(store, body));
