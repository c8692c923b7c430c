/** A three-way merge. Every edit of either side is in the result, or is named as a clash. */
import { compact, groupBy, isEqual, mapValues, omit, uniqBy } from 'es-toolkit';
import { carryOver, type Comment, type Written } from '../definition/comments';
import { columnOf, fieldSchema, isColumnField, isParent, type Field } from '../definition/field';
import { entryName, type IndexEntry, type Pipeline } from '../definition/pipeline';
import { startsWith } from './at-path';
import { followAroundEntry, followInEntry, type NewNames } from './field-references';
import { named, unusedName } from './fields';
import { mergeKeys, type ChooseValue, type Keys } from './merge-keys';
import { mergeOrder } from './merge-order';
import {
  descendantsOf,
  isObject,
  matchParts,
  membersOf,
  originOf,
  pairBy,
  partsOf,
  placeOf,
  type Pairs,
  type Part,
  type PartList,
} from './parts';

const SIDES = ['mine', 'theirs'] as const;
export type Side = (typeof SIDES)[number];

/** Something that both changed, each in their own way. `mine` and `theirs` say what choosing that side gives. */
export interface Clash extends Record<Side, string> {
  id: string;
  /** The part, by the names that it had before either edit. */
  subject: string;
  /** A key, or `order`, `place`, `removal`, `settings` or `comment`. */
  about: string;
}

export interface Merged extends Written {
  clashes: Clash[];
}

/** One part, as each of the three definitions has it. */
interface Item extends Partial<Record<Side | 'base', Part>> {
  number: number;
}

/** Puts my edits of `base` on top of theirs. At a clash mine stands, unless `yielded` has its id. */
export function mergePipelines(base: Written, mine: Written, theirs: Written, yielded: string[] = []): Merged {
  const merge = new Merge({ base, mine, theirs }, yielded);
  const pipeline = merge.build();
  const comments = merge.comments(pipeline);
  return { pipeline, comments, clashes: uniqBy(merge.clashes, ({ id }) => id) };
}

function partOf({ base, mine, theirs }: Item): Part {
  return (base ?? mine ?? theirs) as Part;
}

/** A relation that became a count has nowhere to keep the other side's fields. */
function holdsAlike(one: Part, other: Part): boolean {
  return one.list !== 'fields' || isParent(one.node as Field) === isParent(other.node as Field);
}

/** A part's own keys. A column is spelled out, so that a rename changes the name alone. */
function keysOf(part?: Part): Keys {
  if (!part) return {};
  const keys = omit(part.node as Keys, ['fields', 'indexes', 'destinations']);
  const field = part.node as Field;
  return part.list === 'fields' && isColumnField(field) ? { ...omit(keys, ['kind']), column: columnOf(field) } : keys;
}

function shown(value: unknown): string {
  return value === undefined ? 'not set' : typeof value === 'string' ? value : JSON.stringify(value);
}

function dottedNameOf({ name, parent }: Part): string {
  return parent?.list === 'fields' ? `${dottedNameOf(parent)}.${name}` : name;
}

function labelOf({ list, name, parent }: Part): string {
  if (list === 'fields') return parent?.list === 'fields' ? `${labelOf(parent)}.${name}` : `${parent?.name}: ${name}`;
  return list === undefined ? 'pipeline' : `${list === 'indexes' ? 'index' : 'destination'} ${name}`;
}

class Merge {
  readonly clashes: Clash[] = [];
  private readonly items = new Map<Part | undefined, Item>();
  private readonly root: Item;
  private readonly kept = new Map<Item, boolean>();
  private readonly parents = new Map<Item, Item>();
  private readonly children = new Map<Item, Item[]>();
  /** Each part of the result, once it is built. */
  private readonly built = new Map<Item, Keys>();

  constructor(
    private readonly written: Record<Side | 'base', Written>,
    private readonly yielded: string[],
  ) {
    const roots = mapValues(written, ({ pipeline }) => partsOf(pipeline));
    this.root = this.link('base', roots.base);
    for (const part of descendantsOf(roots.base)) this.link('base', part);
    for (const side of SIDES) {
      for (const [old, next] of matchParts(roots.base, roots[side], holdsAlike)) this.link(side, next, this.of(old));
    }
    this.linkAdditions(this.root);
    for (const side of SIDES) {
      for (const part of descendantsOf(roots[side])) if (!this.items.has(part)) this.link(side, part);
    }
  }

  build(): Pipeline {
    const items = [...new Set(this.items.values())].filter((item) => item !== this.root && this.keeps(item));
    for (const item of items) this.parents.set(item, this.parentFor(item));
    for (const item of items) this.breakRing(item);
    for (const item of items) {
      const parent = this.parents.get(item) ?? this.root;
      const siblings = this.children.get(parent) ?? [];
      siblings.push(item);
      this.children.set(parent, siblings);
    }
    return this.followAroundEntries(this.nodeOf(this.root) as Pipeline);
  }

  /** Each side's comments go to where their parts ended up, and are merged like keys. */
  comments(pipeline: Pipeline): Comment[] {
    const sides = [this.written.base, this.written.mine, this.written.theirs];
    const [base = {}, mine = {}, theirs = {}] = sides.map(({ pipeline: from, comments }) => {
      const placed = carryOver(comments, from, pipeline);
      return groupBy(placed, ({ path, position }) => JSON.stringify([path, position]));
    });
    const textOf = (comments?: Comment[]): string => comments?.map(({ text }) => text).join('\n') ?? 'no comment';
    return Object.keys({ ...theirs, ...mine }).flatMap((place) => {
      const [old, my, their] = [textOf(base[place]), textOf(mine[place]), textOf(theirs[place])];
      if (my === old || my === their) return theirs[place] ?? [];
      if (their === old) return mine[place] ?? [];
      // Two people's new remarks on one line do not contradict each other.
      if (!base[place]) return [...(theirs[place] ?? []), ...(mine[place] ?? [])];
      const side = this.clash(this.root, 'comment', { mine: my, theirs: their }, place);
      return { mine, theirs }[side][place] ?? [];
    });
  }

  private link(side: Side | 'base', part: Part, item: Item = { number: this.items.size }): Item {
    this.items.set(part, Object.assign(item, { [side]: part }));
    return item;
  }

  private of(part?: Part): Item {
    return this.items.get(part) as Item;
  }

  /** What both sides added is one part: two people who tick the same column do not get it twice. */
  private linkAdditions(level: Item): void {
    if (!level.mine || !level.theirs) return;
    const [mine, theirs] = [membersOf(level.mine), membersOf(level.theirs)];
    const read = new Set(level.base ? membersOf(level.base).map(originOf) : []);
    const added = (parts: Part[]): Part[] => parts.filter((part) => !this.items.has(part));
    const pairs: Pairs = new Map();
    const pair = (keyOf: (part: Part) => string | false): void => pairBy(pairs, added(mine), added(theirs), keyOf);
    pair((part) => placeOf(part) + (part.list === 'destinations' ? '' : originOf(part)));
    // A second field on a column that had one is there on purpose, as is a count with other filters.
    pair((part) => {
      const origin = originOf(part);
      const narrowing = JSON.stringify(['filters', 'when', 'orderBy', 'limit'].map((key) => keysOf(part)[key]));
      return part.list === 'fields' && !isObject(part) && !read.has(origin) && origin + narrowing;
    });
    for (const [my, their] of pairs) this.link('theirs', their, this.link('mine', my));
    for (const part of mine) if (!isObject(part) && this.items.has(part)) this.linkAdditions(this.of(part));
  }

  private clash(item: Item, about: string, outcomes: Record<Side, string>, detail = ''): Side {
    const id = `${item.number} ${about} ${detail}`;
    this.clashes.push({ id, subject: labelOf(partOf(item)), about, ...outcomes });
    return this.yielded.includes(id) ? 'theirs' : 'mine';
  }

  private keeps(item: Item): boolean {
    const known = this.kept.get(item);
    if (known !== undefined) return known;
    const kept = this.decideKept(item);
    this.kept.set(item, kept);
    return kept;
  }

  private decideKept(item: Item): boolean {
    if (item === this.root) return true;
    const { base } = item;
    const holder = SIDES.find((side) => item[side]);
    if (!holder) return false;
    let level = item[holder]?.parent;
    while (level && isObject(level)) level = level.parent;
    if (!this.keeps(this.of(level))) return false;
    if (!base || (item.mine && item.theirs)) return true;

    const remover = holder === 'mine' ? 'theirs' : 'mine';
    const parent = this.of(base.parent);
    // It went along with the part around it, and shares its fate.
    const along = !parent[remover] && !this.unwrapped(parent, remover) && this.of(item[holder]?.parent) === parent;
    if (along) return this.keeps(parent);
    if (!this.edited(item, holder)) return false;
    const [gone, stays] = this.unwrapped(item, remover)
      ? ['removed, with its fields moved out', 'kept, with its fields in it']
      : ['removed', 'kept, with its changes'];
    const outcomes = { mine: stays, theirs: stays, [remover]: gone };
    return this.clash(item, 'removal', outcomes) === holder;
  }

  /** Whether a side changed a part, or anything in it that would go with it. */
  private edited(item: Item, side: Side): boolean {
    const { base, [side]: part } = item;
    if (!base || !part || this.of(base.parent) !== this.of(part.parent)) return true;
    if (!isEqual(keysOf(base), keysOf(part))) return true;
    // A new comment would go with the part, and nobody would be told.
    const known = this.commentsOn('base', base);
    if (this.commentsOn(side, part).some((text) => !known.includes(text))) return true;
    const going = part.children.map((child) => this.of(child)).filter((child) => !child.mine || !child.theirs);
    const before = base.children.map((child) => this.of(child)).filter((child) => going.includes(child));
    return going.some((child, at) => child !== before[at] || this.edited(child, side));
  }

  /** A part's own comments, without those of the parts in it. */
  private commentsOn(side: Side | 'base', part: Part): string[] {
    return this.written[side].comments
      .filter(({ path }) => startsWith(path, part.path) && !part.children.some((child) => startsWith(path, child.path)))
      .map(({ text }) => text);
  }

  private parentFor(item: Item): Item {
    const [old, mine, theirs] = [item.base, item.mine, item.theirs].map((part) => part && this.of(part.parent));
    const within = (side: Side): string => `in ${item[side]?.parent?.name}`;
    let side: Side = !mine || (theirs && mine === old) ? 'theirs' : 'mine';
    if (mine && theirs && mine !== theirs && mine !== old && theirs !== old) {
      side = this.clash(item, 'place', { mine: within('mine'), theirs: within('theirs') });
    }
    // Where an object stays although one side unwrapped it, its fields stay in it.
    const other = side === 'mine' ? theirs : mine;
    return old && other === old && this.unwrapped(old, side) && this.keeps(old) ? old : this.keptAround(item[side]);
  }

  private unwrapped(object: Item, side: Side): boolean {
    return !object[side] && Boolean(object.base?.children.some((child) => this.of(child)[side]));
  }

  /** A field that was put into an object which is gone stands where the object stood. */
  private keptAround(part?: Part): Item {
    const parent = this.of(part?.parent);
    return this.keeps(parent) ? parent : this.keptAround(part?.parent);
  }

  /** Each side may have moved an object into the other's. */
  private breakRing(item: Item): void {
    for (let first = true; ; first = false) {
      const chain: Item[] = [];
      let at: Item | undefined = item;
      for (; at && !chain.includes(at); at = this.parents.get(at)) chain.push(at);
      if (!at) return;
      const ring = chain.slice(chain.indexOf(at));
      const within = (side: Side): string => `in ${at[side]?.parent?.name ?? 'no object'}`;
      const side = this.clash(at, 'place', { mine: within('mine'), theirs: within('theirs') }, 'ring');
      for (const each of ring) {
        let part = each[side] ?? partOf(each);
        // Where that did not help, they all go to the top of their level.
        while (!first && part.parent && isObject(part.parent)) part = part.parent;
        this.parents.set(each, this.keptAround(part));
      }
    }
  }

  private nodeOf(item: Item): Keys {
    const { list, node } = partOf(item);
    if (list === 'indexes') return this.entryOf(item);
    const keys = this.mergedKeys(item);
    if (!list) return { ...keys, destinations: this.list(item, 'destinations'), indexes: this.list(item, 'indexes') };
    if (list === 'destinations') return keys;
    const fields = this.list(item, 'fields');
    const field = (isParent(node as Field) ? { ...keys, fields } : keys) as Field;
    // Whoever spelled out a default goes on seeing it.
    const same = SIDES.map((side) => item[side]).find((part) => part && isEqual(keysOf(part), keys));
    return same && !isParent(field) ? (same.node as Keys) : named(field, field.name);
  }

  /** The fields come first, since the entry's keys name them. */
  private entryOf(item: Item): Keys {
    const fields = this.list(item, 'fields');
    const keys = this.mergedKeys(item);
    const written = fields.length > 0 || SIDES.every((side) => !item[side] || 'fields' in item[side].node);
    return written ? { ...keys, fields } : keys;
  }

  private mergedKeys(item: Item): Keys {
    if (!item.mine || !item.theirs) return this.followedKeys(item.mine ?? item.theirs);
    const sides = { mine: this.followedKeys(item.mine), theirs: this.followedKeys(item.theirs) };
    const choose: ChooseValue = (key, mine, theirs) =>
      this.clash(item, key, { mine: shown(mine), theirs: shown(theirs) }) === 'mine' ? mine : theirs;
    const merged = mergeKeys(this.followedKeys(item.base), sides.mine, sides.theirs, choose);
    if (item.mine.list !== 'fields' || sides.mine.kind === sides.theirs.kind) return merged;
    // One side changed the kind, and the new kind may not take the key that the other side set.
    if (fieldSchema.safeParse(isParent(item.mine.node as Field) ? { ...merged, fields: [] } : merged).success)
      return merged;
    return { ...choose('settings', omit(sides.mine, ['name']), omit(sides.theirs, ['name'])), name: merged.name };
  }

  private list(parent: Item, list: PartList): Keys[] {
    const items = (this.children.get(parent) ?? []).filter((item) => partOf(item).list === list);
    if (items.length === 0) return [];
    const [base = [], mine = [], theirs = []] = [parent.base, parent.mine, parent.theirs].map((part) =>
      part ? this.listed(part) : [],
    );
    let { order, contested } = mergeOrder(items, base, mine, theirs);
    if (contested.length > 0) {
      const names = contested.map((item) => partOf(item).name).join(', ');
      const outcomes = { mine: `${names} as you have it`, theirs: `${names} as they have it` };
      if (this.clash(parent, 'order', outcomes, list) === 'theirs') {
        ({ order, contested } = mergeOrder(items, base, theirs, mine));
      }
    }
    for (const item of order) this.built.set(item, this.nodeOf(item));
    return this.withoutNamesakes(order, list).map((item) => this.built.get(item) as Keys);
  }

  /** One side's children, with those of an object that is gone in its place. */
  private listed(part: Part): Item[] {
    return part.children.flatMap((child) =>
      isObject(child) && !this.keeps(this.of(child)) ? this.listed(child) : [this.of(child)],
    );
  }

  /** Where each side gave the same name to a different part, both stay, and one gets a number. */
  private withoutNamesakes(items: Item[], list: PartList): Item[] {
    const nameOf = (item: Item): string => {
      const node = this.built.get(item) as Keys;
      return list === 'indexes' ? entryName(node as IndexEntry) : String(node.name ?? node.connection);
    };
    const holders = new Map<string, Item>();
    const taken = new Set(items.map(nameOf));
    const dropped = new Set<Item>();
    for (const item of items) {
      const name = nameOf(item);
      const other = holders.get(name);
      holders.set(name, other ?? item);
      // Namesakes that one side already had are its own to mend.
      const together = (side: Side): boolean =>
        [item, other].every((each) => each?.[side]?.name === name) && item[side]?.parent === other?.[side]?.parent;
      if (!other || SIDES.some(together)) continue;
      const [mine, theirs] = item.mine?.name === name ? [item, other] : [other, item];
      const unused = unusedName(name, taken);
      const rest = list === 'destinations' ? 'is removed' : `becomes ${unused}`;
      const outcomes = { mine: `yours is ${name}, and theirs ${rest}`, theirs: `theirs is ${name}, and yours ${rest}` };
      const side = this.clash(mine, 'name', outcomes, `taken by ${theirs.number}`);
      const [winner, loser] = side === 'mine' ? [mine, theirs] : [theirs, mine];
      const node = this.built.get(loser) as Keys;
      holders.set(name, winner);
      taken.add(unused);
      if (list === 'destinations') dropped.add(loser);
      else this.built.set(loser, list === 'fields' ? named(node as Field, unused) : { ...node, name: unused });
    }
    return items.filter((item) => !dropped.has(item));
  }

  /** An entry's keys with the names that its fields have in the result: a side may point at one that the other renamed. */
  private followedKeys(part?: Part): Keys {
    return part?.list === 'indexes' ? followInEntry(keysOf(part) as IndexEntry, this.newNames(part)) : keysOf(part);
  }

  /** Where the fields of one side's entry ended up. Those that this side removed may have been kept for the other. */
  private newNames(entry: Part): NewNames {
    const { base } = this.of(entry);
    const own = descendantsOf(entry);
    const present = new Set(own.map((part) => this.of(part)));
    const removed = base ? descendantsOf(base).filter((part) => !present.has(this.of(part))) : [];
    const kept = [...removed, ...own].filter((part) => this.built.has(this.of(part)));
    return new Map(kept.map((part) => [dottedNameOf(part), this.builtNames(this.of(part))]));
  }

  private builtNames(item?: Item): string[] {
    if (!item || partOf(item).list !== 'fields') return [];
    return [...this.builtNames(this.parents.get(item)), String(this.built.get(item)?.name)];
  }

  private followAroundEntries(pipeline: Pipeline): Pipeline {
    let followed = pipeline;
    for (const item of this.children.get(this.root) ?? []) {
      const position = pipeline.indexes.indexOf(this.built.get(item) as IndexEntry);
      for (const part of position < 0 ? [] : compact([item.mine, item.theirs]))
        followed = followAroundEntry(followed, position, this.newNames(part));
    }
    return followed;
  }
}
