import * as api from '@/lib/model/api/session';
import { changePassword } from '@/lib/services/access/change-password';
import { handle } from '@/lib/services/http/handle';

export const PUT = handle(api.changePassword, (context, { body }) => changePassword(context, body));
