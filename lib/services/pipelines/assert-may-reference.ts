import { sql } from 'drizzle-orm';
import { uniq } from 'es-toolkit';
import { hasRole } from '@/lib/model/access';
import type { Pipeline } from '@/lib/model/definition/pipeline';
import { shownVariables } from '@/lib/model/definition/references';
import { IndexloomError } from '@/lib/model/errors';
import { pipelineVersions } from '@/lib/store/schema/pipelines';
import type { Context } from '../context';

/**
 * An index's name or a filter's value that is read from a variable shows that variable's value. So only an admin may
 * name a variable, and others may use those that a saved pipeline has named in such a place.
 */
export async function assertMayReference(
  { store, actor }: Context,
  pipeline: Pick<Pipeline, 'destinations' | 'indexes'>,
): Promise<void> {
  if (hasRole(actor, 'admin')) return;
  for (const name of uniq(shownVariables(pipeline))) {
    const naming = await store.db
      .select({ definition: pipelineVersions.definition })
      .from(pipelineVersions)
      .where(sql`strpos(${pipelineVersions.definition}::text, ${JSON.stringify(name)}) > 0`);
    if (naming.some(({ definition }) => shownVariables(definition).includes(name))) continue;
    throw new IndexloomError('forbidden', `Only an admin may take an index prefix, a name or a value from ${name}.`, {
      remedy: 'Write the value itself, or ask an admin to save the reference.',
    });
  }
}
