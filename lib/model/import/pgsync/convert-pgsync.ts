import { compact, isEmptyObject, partition, uniq } from 'es-toolkit';
import { overrideVariable } from '@/lib/model/connections/resolve';
import { isParent, type Field } from '@/lib/model/definition/field';
import type { IndexEntry } from '@/lib/model/definition/pipeline';
import { tableOf } from '@/lib/model/definition/relation';
import { tableKeys } from '@/lib/model/suggestions/table-names';
import type { Catalog, Converter, Notes } from '../conversion';
import { readForeign } from '../read-foreign';
import { applyMapping } from './apply-mapping';
import { fieldsOf } from './convert-node';
import { pgsyncSchema, type PgsyncIndex, type PgsyncNode } from './schema';

// Not plain "source" and "search", or applying the file might overwrite connections of those names.
const SOURCE = 'pgsync_source';
const SEARCH = 'pgsync_search';

const ADVICE = {
  plugins: 'Indexloom runs no plugins. Use "sql" fields and filters, or an ingest pipeline.',
  routing: 'documents are routed by their id.',
  pipeline:
    'the indexes name different ingest pipelines, and a destination has one. Set "default_pipeline" in the settings.',
};

export const convertPgsync: Converter = ([file], catalog, notes) => {
  const all = readForeign(file, pgsyncSchema);
  const database = all[0]?.database;
  const [indexes, elsewhere] = partition(all, (index) => (index.database ?? database) === database);
  for (const index of elsewhere) {
    notes
      .at(nameOf(index))
      .add('dropped', `It reads ${index.database}, and a pipeline has one source. Import it from a file of its own.`);
  }
  const pipelines = uniq(indexes.map((index) => index.pipeline));
  const ingestPipeline = pipelines.length === 1 ? pipelines[0] : undefined;

  const names = new Set<string>();
  const entries = indexes.flatMap(({ pipeline, ...index }) =>
    [index.nodes].flat().map((node) => {
      const name = unusedName(nameOf(index), node.table, names);
      if (!ingestPipeline) notes.at(name).leftOver({ pipeline }, ADVICE);
      return { name, ...entryOf(index, node, catalog, notes.at(name)) };
    }),
  );
  if (names.size > uniq(indexes.map(nameOf)).length) {
    notes.add('differs', "Where several tables fill one index, a document's id starts with the name of its entry.");
  }
  notes.add(
    'differs',
    'Documents have no "_meta", a to-many relation with no rows is [] and not null, and times are in UTC.',
  );

  const reference = (name: string): { env: string } => ({ env: overrideVariable(name, 'url') });
  return {
    version: 1,
    connections: {
      [SOURCE]: { type: 'postgres', url: reference(SOURCE) },
      [SEARCH]: { type: 'opensearch', url: reference(SEARCH) },
    },
    pipeline: {
      // One database may have several schemas, and a file replaces the pipeline whose name it has.
      name: uniq(compact([database, entries[0]?.index])).join('_') || 'pgsync',
      source: SOURCE,
      destinations: [{ connection: SEARCH, ingestPipeline }],
      indexes: entries,
    },
  };
};

function entryOf(index: PgsyncIndex, node: PgsyncNode, catalog: Catalog, notes: Notes): IndexEntry {
  const { database, index: indexName, nodes, setting: settings, mapping, mappings: whole = {}, ...rest } = index;
  const { properties, ...mappings } = whole;
  notes.leftOver(rest, ADVICE);

  const untyped = new Set<Field>();
  const fields = fieldsOf(node, { catalog, untyped, notes });
  for (const each of [mapping, properties]) applyMapping(fields, each, untyped, notes);
  const guessed = namesAmong(fields, untyped);
  if (guessed.length > 0) {
    const advice = catalog(tableOf(node))
      ? 'They are not plain columns of their tables.'
      : 'Name the source to have them read.';
    notes.add('guessed', `The types of ${guessed.join(', ')}. ${advice}`);
  }

  const table = catalog(tableOf(node));
  const key = node.primary_key?.length ? node.primary_key : undefined;
  const isSingle = (key ?? table?.primaryKey)?.length === 1;
  const opensearch = { ...(settings && { settings }), ...(!isEmptyObject(mappings) && { mappings }) };
  return {
    index: nameOf(index),
    ...tableKeys(tableOf(node)),
    key,
    keyDelimiter: isSingle ? undefined : '|',
    allColumns: !node.columns?.length && !table ? true : undefined,
    options: isEmptyObject(opensearch) ? undefined : { opensearch },
    fields: fields.length > 0 ? fields : undefined,
  };
}

function nameOf({ index, database, nodes }: Pick<PgsyncIndex, 'index' | 'database' | 'nodes'>): string {
  return index ?? database?.toLowerCase() ?? [nodes].flat()[0]!.table.toLowerCase();
}

function unusedName(index: string, table: string, taken: Set<string>): string {
  let name = taken.has(index) ? `${index}_${table}` : index;
  for (let nth = 2; taken.has(name); nth += 1) name = `${index}_${table}_${nth}`;
  taken.add(name);
  return name;
}

function namesAmong(fields: Field[], wanted: Set<Field>, prefix = ''): string[] {
  return fields.flatMap((field) => {
    if (isParent(field)) return namesAmong(field.fields, wanted, `${prefix}${field.name}.`);
    return wanted.has(field) ? [prefix + field.name] : [];
  });
}
