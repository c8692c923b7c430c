import * as api from '@/lib/model/api/access';
import { listAuditEvents } from '@/lib/services/access/list-audit-events';
import { handle } from '@/lib/services/http/handle';

export const GET = handle(api.listAuditEvents, (context, { query }) => listAuditEvents(context, query));
