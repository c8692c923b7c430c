import * as api from '@/lib/model/api/session';
import { changePassword, hasPassword } from '@/lib/services/access/change-password';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.getPasswordStatus, async (context) => ({ isSet: await hasPassword(context) }));

export const PUT = handle(api.changePassword, (context, { body }) => changePassword(context, body));
