import * as api from '@/lib/model/api/connections';
import { createConnection } from '@/lib/services/connections/create-connection';
import { listConnections } from '@/lib/services/connections/list-connections';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.listConnections, async (context) => ({ items: await listConnections(context) }));

export const POST = handle(api.createConnection, (context, { body }) => createConnection(context, body));
