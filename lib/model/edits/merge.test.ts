import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Comment } from '../definition/comments';
import { columnOf, isColumnField, isParent, isRelation, type Field } from '../definition/field';
import { pipelineSchema, type Pipeline } from '../definition/pipeline';
import type { Path } from '../errors';
import { validatePipeline } from '../validation/validate-pipeline';
import { setAt, valueAt } from './at-path';
import { addFields, groupField, moveField, removeField, renameField, ungroupField } from './fields';
import { mergePipelines } from './merge';
import { canNest, fieldsAt, outline, parentOf, type PlacedField } from './outline';

const column = (name: string): Field => ({ name, type: 'keyword' });
const ROOT = ['indexes', 0];
const BASE: Pipeline = {
  name: 'library',
  source: 'db',
  destinations: [{ connection: 'search' }],
  indexes: [
    {
      name: 'books',
      table: 'books',
      fields: [
        ...['id', 'title', 'price', 'stock'].map(column),
        { name: 'about', kind: 'object', fields: ['isbn', 'pages'].map(column) },
        { name: 'shelf', kind: 'object', fields: ['room'].map(column) },
        { name: 'tags', kind: 'has_many', table: 'tags', match: { id: 'book' }, fields: ['label', 'rank'].map(column) },
      ],
    },
  ],
};

type Edit = (pipeline: Pipeline) => Pipeline;
const at = (pipeline: Pipeline, dotted: string): Path =>
  dotted ? outline(pipeline, ROOT).find(({ names }) => names.join('.') === dotted)!.path : ROOT;
const rename = (dotted: string, name: string) => (p: Pipeline) => renameField(p, at(p, dotted), name).pipeline;
const remove = (dotted: string) => (p: Pipeline) => removeField(p, at(p, dotted)).pipeline;
const add = (parent: string, field: Field) => (p: Pipeline) => addFields(p, at(p, parent), [field]).pipeline;
const set = (dotted: string, key: string, value: unknown) => (p: Pipeline) => setAt(p, [...at(p, dotted), key], value);
const move = (dotted: string, parent: string, position: number) => (p: Pipeline) =>
  moveField(p, at(p, dotted), at(p, parent), position).pipeline;

const edited = (edits: Edit[], from = BASE) => edits.reduce((pipeline, edit) => edit(pipeline), from);
const plain = (pipeline: Pipeline) => ({ pipeline, comments: [] });

function merge(mine: Edit[], theirs: Edit[], yielded?: string[], base = BASE) {
  const merged = mergePipelines(plain(base), plain(edited(mine, base)), plain(edited(theirs, base)), yielded);
  return {
    ...merged,
    names: outline(merged.pipeline, ROOT)
      .map(({ names }) => names.join('.'))
      .join(' '),
    field: (dotted: string) => valueAt(merged.pipeline, at(merged.pipeline, dotted)),
    said: merged.clashes.map(({ subject, about, mine, theirs }) => [subject, about, mine, theirs]),
  };
}
const REST = 'about about.isbn about.pages shelf shelf.room tags tags.label tags.rank';

describe('merging two edits', () => {
  it('keeps both moves, and names two renames of one field as a clash', () => {
    const mine = [move('stock', '', 0), rename('title', 'heading')];
    const theirs = [move('id', '', 7), rename('title', 'caption')];
    const merged = merge(mine, theirs);
    expect(merged.names).toBe(`stock heading price ${REST} id`);
    expect(merged.said).toEqual([['books: title', 'name', 'heading', 'caption']]);
    const yielded = merge(mine, theirs, [merged.clashes[0]!.id]);
    expect(yielded.field('caption')).toEqual({ name: 'caption', column: 'title', type: 'keyword' });
  });

  it('follows an edit into a relation, an object and an index that the other side renamed', () => {
    const renames = [rename('tags', 'topics'), rename('about', 'facts'), set('', 'name', 'volumes')];
    const inside = [set('tags.label', 'facet', true), add('tags', column('colour')), remove('about.pages')];
    for (const merged of [merge(renames, inside), merge(inside, renames)]) {
      expect(merged.names).toMatch(/ facts facts.isbn shelf shelf.room topics topics.label topics.rank topics.colour$/);
      expect([merged.field('topics.label'), merged.said]).toEqual([{ ...column('label'), facet: true }, []]);
      expect(merged.pipeline.indexes.map(({ name }) => name)).toEqual(['volumes']);
    }
  });

  it('names two moves of one field, and keeps moves of neighbours', () => {
    const merged = merge([move('price', '', 0)], [move('price', '', 7)]);
    expect([merged.names, merged.said[0]?.[1]]).toEqual([`price id title stock ${REST}`, 'order']);
    expect(merge([move('title', '', 0)], [move('title', '', 7)]).clashes).toHaveLength(1);
    expect(merge([move('id', '', 2)], [move('title', '', 3)])).toMatchObject({
      names: `price title id stock ${REST}`,
      clashes: [],
    });
  });

  it('names a removal of what the other side edited, once, and can bring all of it back', () => {
    const sides: [Edit[], Edit[]] = [[remove('tags')], [set('tags.rank', 'sortable', true)]];
    const merged = merge(...sides);
    expect(merged.said).toEqual([['books: tags', 'removal', 'removed', 'kept, with its changes']]);
    expect(merged.names).not.toContain('tags');
    expect(merge(...sides, [merged.clashes[0]!.id]).pipeline).toEqual(edited(sides[1]));
  });

  it('takes a column that both added once, and keeps two fields that were given one name', () => {
    expect(merge([add('', column('year'))], [add('about', column('year'))]).names.match(/year/g)).toHaveLength(1);
    const merged = merge([rename('price', 'amount')], [rename('stock', 'amount')]);
    expect([merged.field('amount'), merged.field('amount_2')]).toMatchObject([
      { column: 'price' },
      { column: 'stock' },
    ]);
    expect(merged.clashes).toHaveLength(1);
  });

  it('never mixes two joins, or a kind with a key that it does not take', () => {
    const joins = merge([set('tags', 'match', { isbn: 'isbn' })], [set('tags', 'table', 'labels')]);
    expect([joins.field('tags'), joins.clashes.length]).toMatchObject([{ table: 'tags', match: { isbn: 'isbn' } }, 1]);
    const kinds = merge([set('tags', 'kind', 'belongs_to')], [set('tags', 'limit', 3)]);
    expect([pipelineSchema.safeParse(kinds.pipeline).success, kinds.said[0]?.[1]]).toEqual([true, 'settings']);
  });

  it('keeps the exclusions and the filters of both', () => {
    const [cheap, stocked] = ['price', 'stock'].map((name) => ({ column: name, op: 'is_not_null' }));
    const merged = merge(
      [set('', 'exclude', ['salary']), set('', 'filters', [cheap])],
      [set('', 'exclude', ['notes']), set('', 'filters', [stocked])],
    );
    expect(merged.field('')).toMatchObject({ exclude: ['notes', 'salary'], filters: [stocked, cheap] });
    expect(merged.clashes).toEqual([]);
  });

  it('lets a key follow the field that the other side renamed', () => {
    const merged = merge([rename('stock', 'gone')], [set('', 'softDelete', { field: 'stock' })]);
    expect(merged.field('')).toMatchObject({ softDelete: { field: 'gone' } });
  });

  it('lets every key that names a field follow it, with no clash over the key', () => {
    const test = { query: 'a', filters: { 'about.isbn': ['1'] } };
    const merged = merge(
      [rename('title', 'heading'), rename('about', 'info'), move('price', 'shelf', 0), rename('id', 'key')],
      [
        set('', 'split', { field: 'title', maxCharacters: 100 }),
        set('', 'search', { rankBy: [{ field: 'price' }] }),
        set('', 'tests', [{ ...test, minHits: 1 }]),
        (pipeline) => setAt(pipeline, ['destinations', 0, 'primaryKey'], 'id'),
      ],
      [],
      set('', 'tests', [test])(BASE),
    );
    expect(merged.field('')).toMatchObject({
      split: { field: 'heading' },
      search: { rankBy: [{ field: 'shelf.price' }] },
    });
    expect(merged.pipeline.indexes[0]?.tests).toEqual([{ query: 'a', filters: { 'info.isbn': ['1'] }, minHits: 1 }]);
    expect([merged.pipeline.destinations[0]?.primaryKey, merged.clashes]).toEqual(['key', []]);
  });

  it("keeps both sides' comments with their fields", () => {
    const on = (pipeline: Pipeline, dotted: string, text: string): Comment => ({
      path: at(pipeline, dotted),
      position: 'above',
      text,
    });
    const theirs = edited([move('price', 'about', 0), rename('about.price', 'cost')]);
    const merged = mergePipelines(
      { pipeline: BASE, comments: [on(BASE, 'id', '# old')] },
      { pipeline: BASE, comments: [on(BASE, 'price', '# net')] },
      { pipeline: theirs, comments: [on(theirs, 'id', '# old'), on(theirs, 'stock', '# daily')] },
    );
    expect(merged.comments).toEqual([on(theirs, 'stock', '# daily'), on(theirs, 'about.cost', '# net')]);
  });

  it.each([
    ['price', 'price'],
    ['tags.rank', 'tags'],
  ])('names a new comment on %s as a clash with the removal of %s, but not an old one', (commented, removed) => {
    const comments: Comment[] = [{ path: at(BASE, commented), position: 'above', text: '# net' }];
    const [mine, theirs] = [{ pipeline: BASE, comments }, plain(edited([remove(removed)]))];
    expect(mergePipelines(plain(BASE), mine, theirs)).toMatchObject({
      ...mine,
      clashes: [{ subject: `books: ${removed}`, about: 'removal' }],
    });
    expect(mergePipelines(mine, mine, theirs)).toEqual({ ...theirs, clashes: [] });
  });
});

/** A field's identity here owes nothing to the merge: every column is read once, and a new one starts like the old. */
function identityOf(field: Field): string | undefined {
  return isColumnField(field) ? columnOf(field).replace(/_v\d$/, '') : isRelation(field) ? field.table : undefined;
}

function randomEdit([verb, first, second, third]: [number, number, number, number]): Edit {
  return (pipeline) => {
    const fields = outline(pipeline, ROOT);
    const placed = fields[first % fields.length];
    if (!placed) return pipeline;
    const { field, path } = placed;
    const siblings = fieldsAt(pipeline, parentOf(path));
    const name = `name${second % 5}`;
    const fresh = `${placed.level.table.table}_new${second % 3}`;
    const parents = [ROOT, ...fields.map((each) => each.path)].filter((parent) => canNest(pipeline, path, parent));
    const parent = parents[second % parents.length]!;
    const free = (wanted: string, among: Field[]) => among.every((each) => each === field || each.name !== wanted);
    const identity = identityOf(field);
    // With both its name and its column changed, a field is another field.
    const rereads = isColumnField(field) && /_v\d$/.test(columnOf(field));
    const edits: (false | (() => Pipeline))[] = [
      free(name, siblings) && !rereads && (() => renameField(pipeline, path, name).pipeline),
      () => moveField(pipeline, path, parentOf(path), third % (siblings.length + 1)).pipeline,
      free(field.name, fieldsAt(pipeline, parent)) &&
        (() => moveField(pipeline, path, parent, third % (fieldsAt(pipeline, parent).length + 1)).pipeline),
      () => removeField(pipeline, path).pipeline,
      fields.every((each) => identityOf(each.field) !== fresh) &&
        (() => addFields(pipeline, parentOf(path), [column(fresh)], third % (siblings.length + 1)).pipeline),
      identity !== undefined &&
        (() => setAt(pipeline, [...path, isParent(field) ? 'limit' : 'weight'], 1 + (second % 3))),
      isColumnField(field) && (() => setAt(pipeline, [...path, 'facet'], true)),
      field.name === identity &&
        isColumnField(field) &&
        !identity.includes('new') &&
        (() => setAt(pipeline, [...path, 'column'], `${identity}_v${second % 2}`)),
      () => groupField(pipeline, path).pipeline,
      field.kind === 'object' &&
        field.fields.every((child) => free(child.name, siblings)) &&
        (() => ungroupField(pipeline, path).pipeline),
    ];
    return (edits[verb % edits.length] || (() => pipeline))();
  };
}

/** What a person can see of each field, by `identity key`, and which of two siblings is first, by `one<other`. */
function factsOf(pipeline: Pipeline): Map<string, unknown> {
  const facts = new Map<string, unknown>();
  const fields = outline(pipeline, ROOT).filter(({ field }) => identityOf(field));
  for (const [position, { field, path }] of fields.entries()) {
    const identity = identityOf(field);
    facts.set(`${identity} exists`, true).set(`${identity} column`, isColumnField(field) && columnOf(field));
    for (const key of ['name', 'weight', 'limit', 'facet']) facts.set(`${identity} ${key}`, valueAt(field, [key]));
    for (const [other, placed] of fields.entries()) {
      const siblings = parentOf(placed.path).join() === parentOf(path).join();
      if (other !== position && siblings) facts.set(`${identity} <${identityOf(placed.field)}`, position < other);
    }
  }
  return facts;
}

it('keeps every random edit of two sides or names it as a clash, and doubles no field', () => {
  const edits = fc.array(fc.tuple(fc.nat(999), fc.nat(999), fc.nat(999), fc.nat(999)), { maxLength: 6, size: 'max' });
  const old = factsOf(BASE);
  let clashing = 0;
  fc.assert(
    fc.property(edits, edits, (myEdits, theirEdits) => {
      const [mine, theirs] = [myEdits, theirEdits].map((each) => edited(each.map(randomEdit))) as [Pipeline, Pipeline];
      const run = (one: Pipeline, other: Pipeline, yielded?: string[]) =>
        mergePipelines(plain(BASE), plain(one), plain(other), yielded);
      for (const alone of [run(mine, BASE), run(BASE, mine), run(mine, mine)]) {
        expect(alone).toEqual({ pipeline: mine, comments: [], clashes: [] });
      }
      const first = run(mine, theirs);
      const ids = first.clashes.map(({ id }) => id);
      clashing += Number(ids.length > 0);
      const placedIn = [BASE, mine, theirs].flatMap((each) => outline(each, ROOT));
      const [my, their] = [factsOf(mine), factsOf(theirs)];

      for (const { pipeline, clashes } of [first, run(mine, theirs, ids)]) {
        const identities = outline(pipeline, ROOT).flatMap(({ field }) => identityOf(field) ?? []);
        expect(identities).toEqual([...new Set(identities)]);
        expect(pipelineSchema.parse(pipeline)).toEqual(pipeline);
        expect(validatePipeline(pipeline).filter(({ code }) => code === 'duplicate_field')).toEqual([]);

        const facts = factsOf(pipeline);
        for (const fact of new Set([...old.keys(), ...my.keys(), ...their.keys()])) {
          const [identity, key = ''] = fact.split(' ');
          const holders = [my, their].filter((side) => key === 'exists' || side.has(fact));
          const changed = holders.filter((side) => side.get(fact) !== old.get(fact));
          // What is gone has no settings, and fields that are no longer siblings have no order.
          if (key !== 'exists' && (!facts.has(fact) || (key.startsWith('<') && !old.has(fact)))) continue;
          const wanted = changed.length > 0 ? changed.map((side) => side.get(fact)) : [old.get(fact)];
          if (wanted.every((value) => value === facts.get(fact))) continue;
          // Two moves can change the order of a pair that neither turned around.
          if (key.startsWith('<') && (changed.length === 0 || holders.length < 2)) continue;
          const isIt = ({ field }: PlacedField) => identityOf(field) === identity;
          const labels = placedIn
            .filter(isIt)
            .flatMap(({ names, level }) => [names.join('.'), level.table.table].map((name) => `books: ${name}.`));
          const named = clashes.some(({ subject, about, mine: outcome }) => {
            const around = about === 'removal' && labels.some((label) => label.startsWith(`${subject}.`));
            if (key.startsWith('<')) return about === 'order' || (around && /its fields/.test(outcome));
            if (key === 'exists') return around;
            const numbered = key === 'name' && outcome.endsWith(`becomes ${facts.get(fact)}`);
            return about === key && (numbered || labels.includes(`${subject}.`));
          });
          expect(named, `${fact} is ${facts.get(fact)}`).toBe(true);
        }
        // Nothing that one side edited goes without a word.
        const edits = (side: Map<string, unknown>, identity: string) =>
          ['name', 'weight', 'limit', 'facet', 'column'].some(
            (key) => side.has(`${identity} exists`) && side.get(`${identity} ${key}`) !== old.get(`${identity} ${key}`),
          );
        for (const identity of placedIn.flatMap(({ field }) => identityOf(field) ?? [])) {
          if (identities.includes(identity) || !(edits(my, identity) || edits(their, identity))) continue;
          expect(
            clashes.map(({ about }) => about),
            identity,
          ).toContain('removal');
        }
      }
    }),
    { seed: 12, numRuns: 400 },
  );
  // A merge that called everything a clash would pass the rest.
  expect(clashing).toBeLessThan(200);
});
