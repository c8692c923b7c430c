import * as api from '@/lib/model/api/connections';
import { deleteConnection } from '@/lib/services/connections/delete-connection';
import { getConnection } from '@/lib/services/connections/list-connections';
import { updateConnection } from '@/lib/services/connections/update-connection';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.getConnection, (context, { params }) => getConnection(context, params.id));

export const PUT = handle(api.updateConnection, (context, { params, body }) =>
  updateConnection(context, params.id, body),
);

export const DELETE = handle(api.deleteConnection, (context, { params }) => deleteConnection(context, params.id));
