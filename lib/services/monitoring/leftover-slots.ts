import { IndexloomError } from '@/lib/model/errors';
import { dropSlotSql } from '@/lib/sources/postgres/slots/slot';
import * as stored from '@/lib/store/generations/streams';
import { atomically, audit, requireRole, type Context } from '../context';

export async function listLeftoverSlots(context: Context): Promise<(stored.LeftoverSlot & { sql: string })[]> {
  requireRole(context, 'viewer');
  const leftovers = await stored.readLeftoverSlots(context.store.db);
  return leftovers.map((leftover) => ({ ...leftover, sealedConnection: null, sql: dropSlotSql(leftover.slot) }));
}

export async function forgetLeftoverSlot(caller: Context, id: string): Promise<void> {
  requireRole(caller, 'editor');
  await atomically(caller, async (context) => {
    const leftover = await stored.forgetLeftoverSlot(context.store.db, id);
    if (!leftover) throw new IndexloomError('not_found', 'That slot has been dropped or forgotten already.');
    await audit(context, 'slot.forget', { name: leftover.slot }, `Of ${leftover.pipelineName}`);
  });
}
