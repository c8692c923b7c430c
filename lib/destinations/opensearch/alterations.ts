// What an index does to documents as it stores them, worked out from its mapping and its ingest pipelines.
import { uniq, without } from 'es-toolkit';
import type { Destination } from '@/lib/model/definition/destination';
import type { Json, JsonObject } from '@/lib/model/definition/primitives';
import { EVERY_FIELD, pathMatcher, type AlteredFields } from '@/lib/model/engines/comparable';
import { dottedName, keyedParent, leavesOfIndex } from '@/lib/model/engines/index-shape';
import { isJsonObject, objectAt } from '@/lib/model/engines/merge-json';
import { flatProperties } from '@/lib/model/engines/opensearch/diff';
import { isVector } from '@/lib/model/engines/opensearch/flavour';
import { flatSettings } from '@/lib/model/engines/opensearch/settings';
import { unless } from '../failures';
import { escaped } from '../request';
import type { WriteTarget } from '../writer';
import type { Cluster } from './api';
import { requireIndex } from './indexes';

export async function alteredFields(wire: Cluster, { name, plan }: WriteTarget): Promise<AlteredFields> {
  const { settings, mappings } = await requireIndex(wire, name);
  const [flat, source] = [flatSettings(settings), objectAt(mappings, '_source')];
  const isRebuilt = [source.mode, flat.get('mapping.source.mode')].some((mode) => /synthetic/i.test(String(mode)));
  if (isRebuilt || source.enabled === false || flat.get('derived_source.enabled') === 'true') return [EVERY_FIELD];

  const isIncluded = pathMatcher(textsOf(source.includes ?? EVERY_FIELD));
  const fields = [
    ...vectorFields(mappings),
    ...[...flatProperties(mappings)].flatMap(([path, field]) =>
      field.type === 'semantic' ? String(field.semantic_info_field_name ?? `${path}_semantic_info`) : [],
    ),
    ...textsOf(source.excludes),
    ...leavesOfIndex(plan)
      .map((placed) => dottedName(keyedParent(placed) ?? placed.leaf))
      .filter((path) => !isIncluded(path)),
  ];
  const made = await pipelineOutputs(wire, settings, plan.destination);
  return made || fields.length > 0 || source.includes ? [...fields, ...(made ?? [])] : undefined;
}

/** Newer servers leave vectors out of `_source`, or rebuild them from single precision. */
export function vectorFields(mappings: JsonObject): string[] {
  return [...flatProperties(mappings)].filter(([, field]) => isVector(field)).map(([path]) => path);
}

/** The fields that the ingest pipelines in force write or remove. Undefined where there is no pipeline. */
export async function pipelineOutputs(
  wire: Cluster,
  settings: JsonObject,
  { ingestPipeline }: Destination,
): Promise<AlteredFields> {
  const flat = flatSettings(settings);
  const names = without(
    textsOf([ingestPipeline ?? flat.get('default_pipeline') ?? [], flat.get('final_pipeline') ?? []]),
    '_none',
  );
  if (names.length === 0) return undefined;
  const outputs: string[] = [];
  const toRead = new Set(names);
  for (const name of toRead) {
    const reply = await unless([403, 404], wire.json<JsonObject>('GET', escaped`/_ingest/pipeline/${name}`));
    if (!reply?.[name]) return [EVERY_FIELD];
    for (const [type, options] of processorsIn(objectAt(reply, name))) {
      if (type === 'pipeline') toRead.add(String(options.name));
      else outputs.push(...(outputsOf(type, options) ?? [EVERY_FIELD]));
    }
  }
  // A name may be a template, which each document fills in.
  return outputs.map((path) => path.replace(/\{\{.*\}\}/s, '*'));
}

function processorsIn({ processors = [], on_failure = [] }: JsonObject): [type: string, options: JsonObject][] {
  return [processors, on_failure]
    .flat()
    .filter(isJsonObject)
    .flatMap((step) =>
      Object.keys(step).flatMap(
        (type) => [[type, objectAt(step, type)], ...processorsIn(objectAt(step, type))] as [string, JsonObject][],
      ),
    );
}

const IN_PLACE =
  /^(append|bytes|convert|copy|enrich|gsub|html_strip|join|lowercase|set|sort|split|trim|uppercase|urldecode)$/;

const DEFAULT_TARGETS = new Map([
  ['date', '@timestamp'],
  ['fingerprint', 'fingerprint'],
  ['geoip', 'geoip'],
  ['ip2geo', 'ip2geo'],
  ['user_agent', 'user_agent'],
]);

/** Undefined for a processor that may change anything. */
function outputsOf(type: string, options: JsonObject): string[] | undefined {
  const { field, target_field: target } = options;
  if (IN_PLACE.test(type)) return textsOf(target ?? field);
  if (DEFAULT_TARGETS.has(type)) return textsOf(target ?? DEFAULT_TARGETS.get(type));
  switch (type) {
    case 'drop':
    case 'fail':
      return [];
    case 'rename':
      return [...textsOf(field), ...textsOf(target)];
    case 'remove':
      return field === undefined ? undefined : textsOf(field);
    case 'text_embedding':
    case 'sparse_encoding':
    case 'text_chunking':
      return targetsIn(objectAt(options, 'field_map'));
    case 'text_image_embedding':
      return textsOf(options.embedding);
    case 'ml_inference':
      return options.output_map ? objectsOf(options.output_map).flatMap(Object.keys) : ['inference_results'];
    case 'inference':
      return options.input_output
        ? ['model_id', ...objectsOf(options.input_output).flatMap((pair) => textsOf(pair.output_field))]
        : textsOf(target ?? 'ml.inference');
  }
}

/** A `field_map` is shaped like the document, and names each output beside its input. */
function targetsIn(map: JsonObject, prefix = ''): string[] {
  return Object.entries(map).flatMap(([input, output]) =>
    isJsonObject(output)
      ? targetsIn(output, `${prefix}${input}.`)
      : uniq([prefix + output, prefix + input.replace(/[^.]*$/, '') + output]),
  );
}

function textsOf(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.flatMap(textsOf) : typeof value === 'string' ? [value] : [];
}

function objectsOf(value: Json): JsonObject[] {
  return [value].flat().filter(isJsonObject);
}
