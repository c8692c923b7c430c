import { compact, sumBy, uniq } from 'es-toolkit';
import { LIMITS } from '@/lib/model/definition/limits';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import { IndexloomError } from '@/lib/model/errors';
import { formatBytes } from '@/lib/model/format';
import { tableKeys } from '@/lib/model/suggestions/table-names';
import type { Catalog, Converter, ForeignFile, Notes } from '../conversion';
import { isToml, readForeign } from '../read-foreign';
import { convertSink, convertSource } from './convert-connections';
import { convertFields, convertFilters } from './convert-field';
import { configSchema, indexSchema, type FlussoConfig, type FlussoField } from './schema';
import { withSubfields } from './subfields';

const SOURCE = 'flusso_source';

/** The schema files that a `flusso.toml` names, relative to itself. */
export function schemaPathsOf(main: ForeignFile): string[] {
  return isToml(main) ? [...new Set(readForeign(main, configSchema).index.map(({ schema }) => schema))] : [];
}

export const convertFlusso: Converter = (files, catalog, notes) => {
  const toml = files.find(isToml);
  const {
    source,
    sinks,
    index,
    on_error: onError,
    prefix,
    ...rest
  } = toml ? readForeign(toml, configSchema) : impliedConfig(files);
  assertWithinLimits(index, files);
  notes.leftOver(rest);
  const sourceConnection = convertSource(SOURCE, source, notes.at('source'));
  const outputs = Object.entries(Object.keys(sinks).length > 0 ? sinks : { stdout: { type: 'stdout' } }).flatMap(
    ([name, sink]) => convertSink(name, sink, notes.at(`sinks.${name}`)) ?? [],
  );

  const searchSinks = Object.values(sinks).filter(({ type }) => type === 'opensearch');
  if (uniq(searchSinks.map((sink) => sink.text_analysis ?? 'builtin')).length > 1) {
    notes.add('differs', 'The sinks differ in "text_analysis". Every destination gets that of the first.');
  }
  const indexes = index.map(({ name, schema: path, enabled, on_error: onError, ...rest }): IndexEntry => {
    notes.at(name).leftOver(rest);
    const entry = withSubfields(convertIndex(fileAt(files, path), catalog, notes.at(name)), searchSinks);
    return { name, index: prefix + name, ...entry, onError, enabled: enabled === false ? false : undefined };
  });
  notes.add('differs', "An index's physical name has no hash of its schema, so search it by its own name.");

  const connections = outputs.map(({ connection, destination }) => [destination.connection, connection]);
  return {
    version: 1,
    connections: { [SOURCE]: sourceConnection, ...Object.fromEntries(connections) },
    pipeline: {
      // After an index, since a file replaces the pipeline whose name it has.
      name: compact([indexes.length !== 1 && 'flusso', index[0] && prefix + index[0].name]).join('_'),
      source: SOURCE,
      onError,
      destinations: outputs.map(({ destination }) => destination),
      indexes,
    },
  };
};

/** A schema file is read once for each index that names it, so it counts that often. */
function assertWithinLimits(index: FlussoConfig['index'], files: ForeignFile[]): void {
  const refuse = (message: string): never => {
    throw new IndexloomError('too_large', message, { remedy: 'Import them in several parts.' });
  };
  if (index.length > LIMITS.indexes) refuse(`A pipeline can have ${LIMITS.indexes} indexes at most.`);
  if (sumBy(index, ({ schema }) => fileAt(files, schema).text.length) > LIMITS.fileBytes) {
    refuse(`The indexes' schema files come to more than ${formatBytes(LIMITS.fileBytes)}.`);
  }
}

function convertIndex(file: ForeignFile, catalog: Catalog, notes: Notes): IndexEntry {
  const given = readForeign(file, indexSchema);
  const { version, table, schema, primary_key: key, soft_delete: softDelete, filters, fields, ...rest } = given;
  notes.leftOver(rest);
  return {
    ...tableKeys(tableOf(given)),
    key: key ? [key] : undefined,
    filters: convertFilters(filters),
    softDelete: softDelete && { ...softDelete, when: convertFilters(softDelete.when) },
    fields: convertFields(fields, { ...tableOf(given), key, keys: new Map(declaredKeys(given)), catalog, notes }),
  };
}

/** An aggregate does not name the key of its table, but a join elsewhere in the file may. */
function declaredKeys({ table, primary_key: key, fields = [] }: FlussoField): [table: string, key: string][] {
  return [...(table && key ? [[table, key] as [string, string]] : []), ...fields.flatMap(declaredKeys)];
}

/** Schema files alone: each is an index named after its file. */
function impliedConfig(files: ForeignFile[]): FlussoConfig {
  const index = files.map(({ name }) => ({
    name: /^(.+?)(\.schema)?\.ya?ml$/i.exec(baseName(name))?.[1]?.toLowerCase() ?? 'documents',
    schema: name,
  }));
  return { source: {}, sinks: { flusso_search: { type: 'opensearch' } }, index, prefix: '' };
}

/** A browser gives the names of files without their folders. */
function fileAt(files: ForeignFile[], path: string): ForeignFile {
  const namesakes = files.filter(({ name }) => baseName(name) === baseName(path));
  const file = files.find(({ name }) => name === path) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (file) return file;
  throw new IndexloomError('invalid_file', `The configuration names ${path}, which is not among the files.`, {
    remedy: 'Give flusso.toml together with each of its schema files, under distinct names.',
  });
}

function baseName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}
