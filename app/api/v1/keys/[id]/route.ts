import * as api from '@/lib/model/api/access';
import { revokeKey } from '@/lib/services/access/keys';
import { handle } from '@/lib/services/http/handle';

export const DELETE = handle(api.revokeKey, (context, { params, query }) => revokeKey(context, params.id, query));
