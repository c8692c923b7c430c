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
import { followsOf, keyOf, routingOf } from './root-keys';
import { pgsyncSchema, type PgsyncIndex, type PgsyncNode } from './schema';

// Not plain "source" and "search", or applying the file might overwrite connections of those names.
const SOURCE = 'pgsync_source';
const SEARCH = 'pgsync_search';

const ADVICE = {
  plugins: 'Indexloom runs no plugins. Use "sql" fields and filters, or an ingest pipeline.',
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
    'Documents have no "_meta", a list is in the order of its keys, one with no rows is [] and not null, and times are in UTC.',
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
  const {
    database,
    index: indexName,
    nodes,
    routing,
    setting: settings,
    mapping,
    mappings: whole = {},
    ...rest
  } = index;
  const { properties, ...mappings } = whole;
  notes.leftOver(rest, ADVICE);

  const untyped = new Set<Field>();
  const fields = fieldsOf(node, { catalog, untyped, notes });
  for (const each of [mapping, properties]) applyMapping(fields, each, untyped, notes);
  const table = catalog(tableOf(node));
  const guessed = namesWhere(fields, (field) => untyped.has(field));
  if (guessed.length > 0) {
    const advice = table ? 'They are not plain columns of their tables.' : 'Name the source to have them read.';
    notes.add('guessed', `The types of ${guessed.join(', ')}. ${advice}`);
  }
  const stored = namesWhere(fields, (field) => 'type' in field && field.type === 'json' && !field.options);
  if (stored.length > 0) {
    notes.add('differs', `The JSON of ${stored.join(', ')} is stored, and cannot be searched until it has a mapping.`);
  }
  const allColumns = !node.columns?.length && !table;
  if (allColumns) notes.add('differs', '"allColumns" leaves out a column that looks secret, unless "fields" names it.');

  const identity = keyOf(node, table, notes);
  const opensearch = { ...(settings && { settings }), ...(!isEmptyObject(mappings) && { mappings }) };
  return {
    index: nameOf(index),
    ...tableKeys(tableOf(node)),
    ...identity,
    follows: followsOf(node, identity.key ?? [], catalog, notes),
    routing: routingOf(routing, fields, allColumns, notes),
    allColumns: allColumns || undefined,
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

function namesWhere(fields: Field[], isWanted: (field: Field) => boolean, prefix = ''): string[] {
  return fields.flatMap((field) => {
    if (isParent(field)) return namesWhere(field.fields, isWanted, `${prefix}${field.name}.`);
    return isWanted(field) ? [prefix + field.name] : [];
  });
}
