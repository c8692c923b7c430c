import { difference, pick } from 'es-toolkit';
import { DESTINATION_DEFAULTS, type Destination } from '@/lib/model/definition/destination';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { shapeOf, type Shape } from '@/lib/model/definition/shape';
import type { Problem } from '@/lib/model/errors';
import { errorAt } from '@/lib/model/problem';
import { canonicalJson } from '../canonical-json';
import { compareParts } from '../compare-parts';
import type { EngineDefinition, ExistingIndex, IndexPlan, IndexTarget, MappingDifference } from '../definition';
import { indexShape, namesField } from '../index-shape';
import { isJsonObject, mergeJson, objectAt } from '../merge-json';
import { lacksEnumOrder, lacksNesting, missingFeatures, type Lack } from '../missing-features';
import { isReference } from '../option-secrets';
import { pathProblems } from '../path-problems';
import { searchProblems, tuningOf, unsupportedSetting } from '../search-settings';
import { primaryKeyOf } from './primary-key';
import { FIELD_OPTIONS, firstPoint, flagSettings, GEO_ATTRIBUTE, searchSettings } from './settings';
import { settledNumber } from './settled-number';

/** Meilisearch allows 400; the rest is for a staging index's suffix. */
const MAX_NAME_LENGTH = 360;

/** Meilisearch adds these to the hits of a search, in place of a field of that name. */
const HIT_ATTRIBUTE = /^_(formatted|matchesPosition|rankingScore(Details)?|semanticScore|geoDistance|federation)$/;

export const DEFAULT_TASK_TIMEOUT_MS = 30 * 60_000;

export const meilisearch: EngineDefinition = {
  type: 'meilisearch',
  label: 'Meilisearch',
  stores: true,
  adoptsIds: true,
  optionKeys: ['primaryKey', 'gzip', 'waitForTasks', 'taskTimeoutMs'],
  // Meilisearch merges queued tasks, so more at once is faster, but each holds about 30 MB of the worker until it is done.
  batchDefaults: { batchSize: 10_000, maxBatchBytes: 10_000_000, flushIntervalMs: 0, concurrency: 5 },
  foldName: (name) => name,
  nameRule: (name) =>
    /^[A-Za-z0-9_-]+$/.test(name) && name.length <= MAX_NAME_LENGTH
      ? undefined
      : `be at most ${MAX_NAME_LENGTH} of the characters A-Z, a-z, 0-9, _ and -`,
  plan,
  diff,
  tunes: (from, to) => from.primaryKey === to.primaryKey,
  // An embedder's key cannot be read back.
  beforeTuning(from, to, existing) {
    const taken = difference(Object.keys(objectAt(to, 'settings')), [
      ...Object.keys(objectAt(from, 'settings')),
      'embedders',
    ]);
    return mergeJson({ settings: pick(objectAt(existing, 'settings'), taken) }, from);
  },
  owns: (derived, path) => !path.startsWith('settings.') || path.split('.')[1]! in objectAt(derived, 'settings'),
  inexactNumber: ({ type, values, filterable }) =>
    (values ?? type) !== 'long'
      ? 'Meilisearch rounds it to a double. Use `keyword` to keep every digit.'
      : filterable
        ? 'A filter in Meilisearch would match its neighbours too, so the document is rejected. Use `keyword`.'
        : undefined,
  concerns: ({ names, value }, field) =>
    /^primaryKey$|Attributes$/.test(names.at(-1) ?? '') && namesField(value, field),
  confirms: (destination) => destination.waitForTasks ?? true,
  normalize: (document) => canonicalJson(document, { round: settledNumber }),
};

function plan(target: IndexTarget, existing?: ExistingIndex): IndexPlan {
  const { shapes, problems } = indexShape(target.entries);
  const primaryKey = primaryKeyOf(target, existing);
  const points = target.entries.map((entry) => firstPoint(shapeOf(entry.fields ?? []))?.name);
  const pointNames = new Set(points.filter((name) => name !== undefined));
  const options = target.entries.map((entry) => entry.options?.meilisearch?.settings);
  const settings = mergeJson(flagSettings(shapes, pointNames), searchSettings(tuningOf(target.entries)), ...options);
  const mapping = { primaryKey: primaryKey.name, settings };
  return {
    ...target,
    mapping,
    encodings: primaryKey.rules.map((id, position) => ({
      id,
      nulls: 'write',
      timeFormat: 'iso',
      point: 'object',
      ...(points[position] !== undefined && { geoAttribute: GEO_ATTRIBUTE }),
    })),
    notes: [...primaryKey.notes, ...keptSettings(target.destination, mapping, existing)],
    problems: [
      ...problems,
      ...primaryKey.problems,
      ...searchProblems(target.entries, shapes),
      ...unsupportedSetting(
        target.entries,
        'language',
        'Meilisearch finds the language by itself and has no stemming. Prefixes and typos cover many forms of a word.',
      ),
      ...unconfirmedSwap(target.destination),
      ...pathProblems('Meilisearch', shapes, (shape) => nameFault(shape, pointNames.size > 0)),
      ...missingFeatures('Meilisearch', shapes, [
        lacksNesting,
        lacksEnumOrder,
        lacksVectors,
        lacksOptions,
        lacksPoints(pointNames),
      ]),
    ],
  };
}

/** A load in place never changes an existing index's settings, so it says where they differ. */
function keptSettings(destination: Destination, mapping: JsonObject, existing?: ExistingIndex): string[] {
  const { dataMode = DESTINATION_DEFAULTS.dataMode, schemaMode } = destination;
  if (!existing || dataMode === 'swap' || schemaMode === 'recreate') return [];
  return diff(mapping, existing.mapping)
    .filter(({ path }) => path.startsWith('settings.'))
    .map(
      ({ path, existing: kept = 'unset', derived }) =>
        `The existing index keeps ${path} as ${kept}; the mapping has ${derived}.`,
    );
}

function unconfirmedSwap({ waitForTasks, dataMode = DESTINATION_DEFAULTS.dataMode }: Destination): Problem[] {
  if (waitForTasks !== false || dataMode !== 'swap') return [];
  const message = '`waitForTasks: false` cannot be combined with `dataMode: swap`, which must count documents first.';
  const remedy = 'Wait for tasks, or set `dataMode` to `append` or `clear`.';
  return [errorAt(['destination', 'waitForTasks'], 'unconfirmed_swap', message, remedy)];
}

function nameFault({ name, names }: Shape, hasPoint: boolean): string | false {
  if (names.length > 1) return false;
  if (hasPoint && name.split('.')[0] === GEO_ATTRIBUTE) return `it gets the first point as "${GEO_ATTRIBUTE}"`;
  return HIT_ATTRIBUTE.test(name) && 'it gives that name to a part of each search hit';
}

const lacksVectors: Lack = (shape) =>
  shape.node === 'leaf' &&
  shape.type === 'vector' &&
  shape.names[0] !== '_vectors' &&
  'searches vectors only under `_vectors`, so it just stores';

const lacksOptions: Lack = (shape) =>
  Object.keys(shape.field.options?.meilisearch ?? {}).some((key) => !FIELD_OPTIONS.some((flag) => flag === key)) &&
  `reads only ${FIELD_OPTIONS.join(', ')} from the options of`;

function lacksPoints(points: Set<string>): Lack {
  return (shape) =>
    shape.node === 'leaf' &&
    shape.type === 'geo' &&
    !(shape.names.length === 1 && points.has(shape.name)) &&
    'measures distance to the first top-level point only, and not to';
}

function diff(derived: JsonObject, existing: JsonObject): MappingDifference[] {
  const defaults = { searchableAttributes: ['*'], filterableAttributes: [], sortableAttributes: [] };
  const wanted = settingParts(mergeJson(defaults, objectAt(derived, 'settings')));
  const found = [...settingParts(mergeJson(defaults, objectAt(existing, 'settings')))].filter(([path]) =>
    wanted.has(path),
  );
  const key = ({ primaryKey }: JsonObject): Map<string, Json> =>
    new Map(primaryKey ? [['primaryKey', primaryKey]] : []);
  return [
    ...compareParts(key(derived), key(existing), (_, present) => present === undefined),
    ...compareParts(wanted, new Map(found)),
  ];
}

const ORDERED = ['searchableAttributes', 'rankingRules', 'displayedAttributes'];

/** Meilisearch sorts the lists whose order means nothing. */
function settingParts(settings: JsonObject, prefix = 'settings.'): Map<string, Json> {
  return new Map(
    Object.entries(settings).flatMap(([key, value]): [string, Json][] => {
      if (isJsonObject(value) && !isReference(value)) return [...settingParts(value, `${prefix}${key}.`)];
      return [[prefix + key, Array.isArray(value) && !ORDERED.includes(key) ? value.toSorted() : value]];
    }),
  );
}
