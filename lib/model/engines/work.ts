// What it takes to bring an index from one plan to another. Runs do this work, and the editor and `diff` announce it.
import { isEqual, omit } from 'es-toolkit';
import { DESTINATION_DEFAULTS } from '../definition/destination';
import type { Field } from '../definition/field';
import { entryName, RUN_KEYS } from '../definition/pipeline';
import { shapeOf } from '../definition/shape';
import type { EngineDefinition, IndexPlan, MappedEntry } from './definition';
import { allShapes } from './index-shape';

/** From the cheapest. A `pass` shows whether any document changes, and ends in a rebuild if one does. */
export const WORKS = ['nothing', 'settings', 'pass', 'rebuild'] as const;
export type Work = (typeof WORKS)[number];

/** Keys of a field or an entry that shape its index, and leave its documents as they are. */
const NOT_IN_DOCUMENTS = [
  'searchable',
  'weight',
  'filterable',
  'sortable',
  'facet',
  'options',
  'search',
  'index',
  'enabled',
  ...RUN_KEYS,
];

/** With `inPlace` false, no change may reach searches before it has been approved. */
export function workFor(engine: EngineDefinition, from: IndexPlan, to: IndexPlan, inPlace = true): Work {
  const differ = differIn(from, to);
  if (differ(({ encodings, destination }) => [encodings, destination.ingestPipeline]) || differ(outlineOf))
    return 'rebuild';
  const retuned = isRetuned(engine, from, to);
  if (retuned && !inPlace) return 'rebuild';
  // The other modes leave an existing index's settings alone.
  const mayTune = (to.destination.dataMode ?? DESTINATION_DEFAULTS.dataMode) === 'swap';
  if (differ(({ mapping }) => mapping) && !(mayTune && engine.tunes(from.mapping, to.mapping))) return 'rebuild';
  if (differ(({ entries }) => entries.map(documentKeys))) return 'pass';
  return retuned ? 'settings' : 'nothing';
}

/** Whether searches of the same documents may be answered otherwise. */
export function isRetuned(engine: EngineDefinition, from: IndexPlan, to: IndexPlan): boolean {
  return differIn(from, to)((plan) => [plan.mapping, engine.outsideMapping?.(plan)]);
}

/** Through JSON, since a plan that was stored has lost its undefined keys. */
function differIn(from: IndexPlan, to: IndexPlan): (part: (plan: IndexPlan) => unknown) => boolean {
  return (part) => !isEqual(JSON.parse(JSON.stringify(part(from))), JSON.parse(JSON.stringify(part(to))));
}

function outlineOf({ entries }: IndexPlan): unknown {
  return entries.map((entry) => [
    entryName(entry),
    entry.split,
    entry.routing,
    allShapes(shapeOf(entry.fields ?? [])).map(({ names }) => names),
  ]);
}

function documentKeys(node: MappedEntry | Field): object {
  const keys = omit(node as Record<string, unknown>, NOT_IN_DOCUMENTS);
  return 'fields' in node ? { ...keys, fields: node.fields?.map(documentKeys) } : keys;
}

export function mayRebuild(work: Work): boolean {
  return work === 'pass' || work === 'rebuild';
}
