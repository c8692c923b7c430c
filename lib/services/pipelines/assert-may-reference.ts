import { eq, sql } from 'drizzle-orm';
import { hasRole } from '@/lib/model/access';
import type { Destination } from '@/lib/model/definition/destination';
import { IndexloomError } from '@/lib/model/errors';
import { pipelineVersions } from '@/lib/store/schema/pipelines';
import type { Context } from '../context';

/**
 * An `indexPrefix` read from a variable shows that variable's value in the index's name. So only an admin may
 * name a variable, and others may use those that a saved pipeline has named.
 */
export async function assertMayReference({ store, actor }: Context, destinations: Destination[]): Promise<void> {
  if (hasRole(actor, 'admin')) return;
  for (const { indexPrefix } of destinations) {
    if (typeof indexPrefix !== 'object') continue;
    const { rowCount } = await store.db.execute(sql`
      select from ${pipelineVersions}, json_array_elements(${pipelineVersions.definition} -> 'destinations') destination
      where ${eq(sql`destination -> 'indexPrefix' ->> 'env'`, indexPrefix.env)} limit 1`);
    if (rowCount) continue;
    throw new IndexloomError('forbidden', `Only an admin may take an index prefix from ${indexPrefix.env}.`, {
      remedy: 'Write the prefix itself, or ask an admin to save the reference.',
    });
  }
}
