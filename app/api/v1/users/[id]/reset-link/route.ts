import * as api from '@/lib/model/api/access';
import { createResetLink } from '@/lib/services/access/links';
import { handle } from '@/lib/services/http/handle';
import { withUrl } from '@/lib/services/http/origin';

export const POST = handle(api.createResetLink, async (context, { params, request }) =>
  withUrl(await createResetLink(context, params), request),
);
