import { isEqual, pick } from 'es-toolkit';
import type { JsonObject } from '@/lib/model/definition/primitives';
import type { Shape } from '@/lib/model/definition/shape';
import { canonicalJson } from '../canonical-json';
import type { EngineDefinition, IndexPlan, IndexTarget } from '../definition';
import { allShapes, indexShape, leavesOfIndex, placedLeaves, searchedLeaves } from '../index-shape';
import { plainEncodings } from '../key-rule';
import { defined, mergeJson, objectAt } from '../merge-json';
import { searchProblems, tuningOf } from '../search-settings';
import { ANALYSIS, searchAnalysis } from './analysis';
import { diffMappings, flatProperties } from './diff';
import { fieldProblems } from './field-problems';
import { FLAVOURS, type Flavour } from './flavour';
import { propertiesOf, type Needs } from './properties';
import { defaultFields, searchName } from './query-fields';
import { changedSettings, flatSettings, mergeSettings } from './settings';

/** OpenSearch allows 255 bytes; the rest is for the suffix of the index behind the alias. */
const MAX_NAME_BYTES = 220;
const DEFAULT_FIELD_LIMIT = 1000;
/** A field, its `keyword` or `text` subfield, and its `sort` subfield. */
const MOST_PER_FIELD = 3;

/** Settings that an open index takes, and that change nothing which it has stored. */
const DYNAMIC =
  /^(number_of_replicas|auto_expand_replicas|refresh_interval|max_\w+|(query|search|indexing|highlight|translog|routing\.allocation)\..+|mapping\.\w+\.limit)$/;

const shared: Omit<EngineDefinition, 'type' | 'label' | 'plan'> = {
  stores: true,
  routes: true,
  optionKeys: ['shards', 'replicas', 'refreshInterval', 'ingestPipeline', 'autoSubfields'],
  batchDefaults: { batchSize: 2500, maxBatchBytes: 4_000_000, flushIntervalMs: 0, concurrency: 2 },
  foldName: (name) => name.toLowerCase(),
  nameRule,
  diff: diffMappings,
  tunes: (from, to) =>
    isEqual(from.mappings, to.mappings) && Object.keys(changedSettings(from, to)).every((name) => DYNAMIC.test(name)),
  beforeTuning(from, to, existing) {
    const found = Object.fromEntries(flatSettings(objectAt(existing, 'settings')));
    return {
      ...from,
      settings: mergeSettings(pick(found, Object.keys(changedSettings(from, to))), objectAt(from, 'settings')),
    };
  },
  outsideMapping: (plan) => [
    pick(tuningOf(plan.entries), ['typos', 'rankBy']),
    searchedLeaves(leavesOfIndex(plan))?.map(searchName),
  ],
  keepsText: true,
  concerns: ({ names }, field) =>
    ['mappings', ...field.flatMap((name) => ['properties', name])].every((name, at) => name === names[at]),
  confirms: () => true,
  normalize: (document) => canonicalJson(document),
};

function definitionOf(flavour: Flavour): EngineDefinition {
  return { ...shared, type: flavour.type, label: flavour.label, plan: (target) => plan(flavour, target) };
}

export const opensearch = definitionOf(FLAVOURS.opensearch);
export const elasticsearch = definitionOf(FLAVOURS.elasticsearch);

function nameRule(name: string): string | undefined {
  if (name !== name.toLowerCase()) return 'be in lower case';
  if (/[\\/*?"<>|,#:\s]/.test(name)) return 'have no spaces and none of \\ / * ? " < > | , # :';
  if (/^[-_+.]/.test(name)) return 'not start with -, _, + or a dot';
  return new TextEncoder().encode(name).length > MAX_NAME_BYTES ? `be at most ${MAX_NAME_BYTES} bytes long` : undefined;
}

function plan(flavour: Flavour, target: IndexTarget): IndexPlan {
  const { shapes, problems } = indexShape(target.entries);
  const { ingestPipeline } = target.destination;
  return {
    ...target,
    mapping: mappingOf(flavour, target, shapes),
    encodings: plainEncodings(target),
    notes: ingestPipeline
      ? [
          `Documents pass through the ingest pipeline "${ingestPipeline}". Verify leaves out the fields that it changes.`,
        ]
      : [],
    problems: [...problems, ...fieldProblems(flavour, shapes), ...searchProblems(target.entries, shapes)],
  };
}

function mappingOf(flavour: Flavour, { destination, entries }: IndexTarget, shapes: Shape[]): JsonObject {
  const tuned = searchAnalysis(tuningOf(entries));
  const needs: Needs = {
    flavour,
    autoSubfields: destination.autoSubfields ?? true,
    tuned: Boolean(tuned),
    templates: [],
    analysis: [],
  };
  const properties = propertiesOf(shapes, needs);
  const options = entries.map((entry) => entry.options?.[flavour.type]);
  const mappings = mergeJson({ dynamic: 'strict', properties }, ...options.map((option) => option?.mappings));
  // The entries' own templates come first, and leave those of `map` and `keyBy` in place.
  const templates = [mappings.dynamic_templates ?? [], needs.templates].flat();
  const mostFields = allShapes(shapes).length * MOST_PER_FIELD;
  const settings = defined({
    number_of_shards: destination.shards,
    number_of_replicas: destination.replicas,
    refresh_interval: destination.refreshInterval,
    knn: [...flatProperties(mappings).values()].some((field) => field.type === 'knn_vector') || undefined,
    'query.default_field': defaultFields(placedLeaves(shapes)),
    'mapping.total_fields.limit': mostFields > DEFAULT_FIELD_LIMIT ? mostFields + DEFAULT_FIELD_LIMIT : undefined,
    analysis: mergeJson(ANALYSIS, tuned, ...needs.analysis),
  });
  return {
    settings: mergeSettings(settings, ...options.map((option) => option?.settings)),
    mappings: templates.length > 0 ? { ...mappings, dynamic_templates: templates } : mappings,
  };
}
