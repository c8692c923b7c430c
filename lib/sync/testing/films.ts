import { sortBy } from 'es-toolkit';
import type { IndexEntry, Pipeline } from '@/lib/model/definition/pipeline';
import { commandContext, type Context } from '@/lib/services/context';
import { discardRelease, promoteRelease, rollBack } from '@/lib/services/releases/control-release';
import { listReleases } from '@/lib/services/releases/list-releases';
import { applyVersion, type Run } from '@/lib/store/runs/control';
import { PROMPT } from './books';
import { ID } from './items';
import type { Rig } from './rig';
import type { SceneOptions } from './scene';

export const FILMS_SQL = `create table films (id int primary key, title text, rating int not null default 1, views int default 0);
  insert into films (id, title) select i, case when i <= 3 then 'Dinosaur ' else 'Film ' end || i from generate_series(1, 120) i;`;

export const TITLE = { name: 'title', type: 'text', searchable: true } as const;
export const RATING = { name: 'rating', type: 'integer', filterable: true } as const;
export const FILMS: IndexEntry = {
  name: 'films',
  table: 'films',
  fields: [ID, TITLE, RATING],
  tests: [{ query: 'dinosaur', minHits: 3, includes: [2] }],
};
export const ALL_FILMS = 'select id, title, rating from films order by id';

/** Other documents, and the same answers. */
export const LOUD: IndexEntry = { ...FILMS, fields: [ID, { ...TITLE, transforms: ['uppercase'] }, RATING] };
export const LOUD_FILMS = 'select id, upper(title) as title, rating from films order by id';

/** A pipeline of films, and what a user can do with its releases. */
export async function filmsScene(rig: Rig, options: Partial<SceneOptions> = {}) {
  const destination = (options.engine ?? 'opensearch') === 'opensearch' ? PROMPT : {};
  const scene = await rig.scene({ sql: FILMS_SQL, indexes: [FILMS], destination, ...options });
  const context = { ...commandContext(rig.store), actor: { kind: 'key', name: 'key ci', role: 'editor' } } as Context;
  const { pipelineId } = scene;
  return {
    ...scene,
    context,
    /** Typesense keeps the id as text. */
    documents: async () =>
      sortBy(
        (await scene.documents()).map((film) => ({ ...film, id: Number(film.id) })),
        ['id'],
      ),
    promote: () => promoteRelease(context, pipelineId, {}),
    rollBack: () => rollBack(context, pipelineId, {}),
    discard: () => discardRelease(context, pipelineId, {}),
    releases: () => listReleases(context, pipelineId),
    /** Such as `["current 2", "previous 1"]`. */
    states: async () => (await scene.generations()).map(({ state, version }) => `${state} ${version}`).sort(),
    async apply(run: Run, change: Partial<Pipeline>) {
      await scene.save(change);
      await applyVersion(rig.store.db, run.id);
    },
  };
}
