import * as api from '@/lib/model/api/connections';
import { testConnection } from '@/lib/services/connections/test-connection';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.testConnection, (context, { params }) => testConnection(context, params.id));
