import * as api from '@/lib/model/api/access';
import { createKey, listKeys } from '@/lib/services/access/keys';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.listKeys, async (context, { query }) => ({ items: await listKeys(context, query) }));

export const POST = handle(api.createKey, (context, { body }) => createKey(context, body));
