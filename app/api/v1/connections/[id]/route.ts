import * as api from '@/lib/model/api/connections';
import { deleteConnection, getConnection, updateConnection } from '@/lib/services/connections/manage-connections';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.getConnection, (context, { params }) => getConnection(context, params.id));

export const PUT = handle(api.updateConnection, (context, { params, body }) =>
  updateConnection(context, params.id, body),
);

export const DELETE = handle(api.deleteConnection, (context, { params }) => deleteConnection(context, params.id));
