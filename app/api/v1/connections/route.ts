import * as api from '@/lib/model/api/connections';
import { createConnection, listConnections } from '@/lib/services/connections/manage-connections';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.listConnections, async (context) => ({ items: await listConnections(context) }));

export const POST = handle(api.createConnection, (context, { body }) => createConnection(context, body));
