import * as api from '@/lib/model/api/connections';
import { testUnsavedConnection } from '@/lib/services/connections/test-connection';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.testUnsavedConnection, (context, { body }) => testUnsavedConnection(context, body));
