import * as api from '@/lib/model/api/catalog';
import { describeQuery } from '@/lib/services/editor/catalog';
import { handle } from '@/lib/services/http/handle';

export const POST = handle(api.describeQuery, (context, { params, body }) =>
  describeQuery(context, params.id, body.sql),
);
