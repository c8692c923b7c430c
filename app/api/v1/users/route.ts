import * as api from '@/lib/model/api/access';
import { listUsers } from '@/lib/services/access/users';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.listUsers, async (context) => ({ items: await listUsers(context) }));
