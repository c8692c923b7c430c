import { join } from 'node:path';
import type { Role } from '@/lib/model/access';

/** Each released layout of the app's database, as NAME.sql, beside the made-up secrets that open it, as NAME.json. */
export const DUMPS = join(import.meta.dirname, 'dumps');

export interface DumpSecrets {
  secret: string;
  admin: { email: string; password: string };
  cookie: string;
  keys: Record<Role, string>;
  invitationToken: string;
  signingSecret: string;
  planted: Record<'urlPassword' | 'password' | 'apiKey' | 'webhookPath', string>;
}
