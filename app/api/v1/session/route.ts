import * as api from '@/lib/model/api/session';
import { signIn, signOut } from '@/lib/services/access/sign-in';
import { handle, handlePublic } from '@/lib/services/http/handle';

export const GET = handle(api.getSession, ({ actor }) => actor);

export const POST = handlePublic(api.signIn, (store, { body, request }) => signIn(store, body, request));

export const DELETE = handle(api.signOut, ({ store }, { request }) => signOut(store, request.headers));
