import { countBy } from 'es-toolkit';
import { printExact } from '@/lib/model/documents/exact-json';
import type { Collection, Row } from './collection';
import { filterRows } from './filter';
import { refuse } from './schema';
import { textOf } from './values';

function matching(collection: Collection, query: URLSearchParams): Row[] {
  const filter = query.get('filter_by');
  return filter ? filterRows(collection, filter) : collection.living();
}

function print({ document }: Row, query: URLSearchParams): string {
  const included = query.get('include_fields')?.split(',');
  const excluded = query.get('exclude_fields')?.split(',') ?? [];
  return printExact(
    new Map([...document].filter(([key]) => (included?.includes(key) ?? true) && !excluded.includes(key))),
  );
}

export function exportDocuments(collection: Collection, query: URLSearchParams): string {
  const rows = matching(collection, query).filter((row) => !row.deleted);
  return rows.map((row) => print(row, query)).join('\n');
}

export function deleteDocuments(collection: Collection, query: URLSearchParams): object {
  const filter = query.get('filter_by');
  if (filter === null && !query.has('truncate')) refuse('Parameter `filter_by` must be provided.');
  const rows = filter === '' ? [] : matching(collection, query).filter((row) => !row.deleted);
  for (const row of rows) collection.remove(row);
  const ids = rows.map((row) => row.document.get('id'));
  return { num_deleted: rows.length, ids: query.has('return_id') && ids.length > 0 ? ids : undefined };
}

/** No text search or facet was recorded, so words match as substrings here, and nothing is ranked. */
export function search(collection: Collection, query: URLSearchParams, synonyms: object[]): string {
  const { name, fields } = collection.schema;
  const [q, perPage, page] = [query.get('q'), Number(query.get('per_page') ?? 10), Number(query.get('page') ?? 1)];
  const named = (key: string, use: string) =>
    (query.get(key)?.split(',') ?? [])
      .filter((item) => !item.startsWith('_text_match'))
      .map((item) => {
        const [field = ''] = item.split(':');
        return fields.some((other) => other.name === field)
          ? field
          : refuse(`Could not find a field named \`${field}\` in the schema${use}.`, 404);
      });
  const texts = (row: Row, field: string) => collection.valuesOf(row.document, field).map(textOf);
  if (q !== '*' && !query.has('query_by')) refuse('No search fields specified for the query.');
  if (perPage > 250) refuse('Only upto 250 hits can be fetched per page.', 422);
  const [searched, [sorted]] = [named('query_by', ''), named('sort_by', ' for sorting')];
  const groups = synonyms.map((rule) => (rule as { synonyms: string[] }).synonyms);
  const wanted = [String(q).toLowerCase(), ...groups.filter((group) => group.includes(String(q))).flat()];
  const rows = matching(collection, query)
    .filter(
      (row) =>
        q === '*' ||
        searched.some((field) => wanted.some((one) => texts(row, field).join(' ').toLowerCase().includes(one))),
    )
    .reverse();
  const sign = query.get('sort_by')?.includes(`${sorted}:asc`) ? 1 : -1;
  if (sorted) rows.sort((a, b) => sign * (Number(texts(a, sorted)[0]) - Number(texts(b, sorted)[0])));
  const hits = rows.filter((row) => !row.deleted).slice((page - 1) * perPage, page * perPage);
  const facets = named('facet_by', '').map((field) => ({
    field_name: field,
    counts: Object.entries(
      countBy(
        rows.flatMap((row) => [...new Set(texts(row, field))]),
        String,
      ),
    )
      .map(([value, count]) => ({ value, count }))
      .sort((a, b) => b.count - a.count),
  }));
  const rest = JSON.stringify({
    facet_counts: facets,
    found: rows.length,
    out_of: collection.living().length,
    page,
    request_params: { collection_name: name, first_q: q, per_page: perPage, q },
    search_cutoff: false,
    search_time_ms: 0,
  });
  return `{"hits":[${hits.map((row) => `{"document":${print(row, query)},"highlight":{},"highlights":[]}`).join(',')}],${rest.slice(1)}`;
}
