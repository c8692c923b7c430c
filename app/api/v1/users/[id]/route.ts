import * as api from '@/lib/model/api/access';
import { changeRole, removeUser } from '@/lib/services/access/users';
import { handle } from '@/lib/services/http/handle';

export const PATCH = handle(api.changeRole, (context, { params, body }) => changeRole(context, params.id, body));

export const DELETE = handle(api.removeUser, (context, { params, query }) => removeUser(context, params.id, query));
