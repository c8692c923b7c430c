import { eventually } from './eventually';
import type { Scene } from './scene';

/** Waits until every change so far has been captured and acknowledged. */
export async function expectSlotToCatchUp(scene: Scene) {
  const [now] = await scene.query('select pg_current_wal_lsn() as position');
  const passed =
    'select confirmed_flush_lsn >= $1 as passed from pg_replication_slots where database = current_database()';
  await eventually(() => scene.query(passed, [now!.position])).toEqual([{ passed: true }]);
}
