import * as api from '@/lib/model/api/access';
import { revokeInvitation } from '@/lib/services/access/invitations';
import { handle } from '@/lib/services/http/handle';

export const DELETE = handle(api.revokeInvitation, (context, { params }) => revokeInvitation(context, params.id));
