import * as api from '@/lib/model/api/access';
import { inviteUser, listInvitations } from '@/lib/services/access/invitations';
import { handle } from '@/lib/services/http/handle';
import { withUrl } from '@/lib/services/http/origin';

export const GET = handle(api.listInvitations, async (context) => ({ items: await listInvitations(context) }));

export const POST = handle(api.inviteUser, async (context, { body, request }) =>
  withUrl(await inviteUser(context, body), request),
);
