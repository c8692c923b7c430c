import { isAggregate, isParent, isRelation, type Field } from '@/lib/model/definition/field';
import { hopsOf, tableOf, type Filter, type Matching, type Relation } from '@/lib/model/definition/relation';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';

/** One place where a document reads a table, and the way from there back to the root. */
export interface Route {
  table: SourceTable;
  /** The columns by which a row finds its documents: the key at the root, and elsewhere this side of the join. */
  link: string[];
  /** The route that this one hangs from, and the join from there to here. */
  parent?: { route: Route; matching: Matching };
  /** Its rows lead on to others of the same table, so a walk that arrives here takes this join back as far as it goes. */
  repeat?: Matching;
  /** A view whose changes are heard through the entry's `follows`. */
  followed?: boolean;
  cursor?: string;
  /** Its rows decide which documents exist, and not only what they hold. */
  decides?: true;
}

/** Every table that an entry's documents read, filters included. The root is first. */
export function routesOf({ entry, table }: BoundEntry): Route[] {
  const root: Route = { table: table(tableOf(entry)), link: entry.key, cursor: entry.cursor };
  root.followed = root.table.kind === 'view' && Boolean(entry.follows?.length);
  const routes = [root];

  function addRelation(start: Route, relation: Relation): Route {
    addFilters(start, relation.when);
    return hopsOf(relation).reduce((near, hop) => {
      const joined = (from: Route, { match, matchPath }: Matching): Route => ({
        table: table(tableOf(hop)),
        link: Object.values(match),
        parent: { route: from, matching: { match, matchPath } },
        cursor: hop.cursor,
      });
      const route = { ...joined(near, hop), repeat: hop.repeat };
      // A row of a tree is reached by the hop itself or from another row, and perhaps by different columns.
      routes.push(route, ...(hop.repeat ? [joined(route, hop.repeat)] : []));
      addFilters(route, hop.repeat?.filters);
      addFilters(route, hop.filters);
      return route;
    }, start);
  }

  function addFilters(route: Route, filters: Filter[] = []): void {
    for (const filter of filters) {
      if ('any' in filter) addFilters(route, filter.any);
      if ('not' in filter) addFilters(route, [filter.not]);
      if ('exists' in filter) addRelation(route, filter.exists);
    }
  }

  function addFields(route: Route, fields: Field[]): void {
    for (const field of fields) {
      const inner = isRelation(field) ? addRelation(route, field) : route;
      if (isAggregate(field) && !isRelation(field)) addFilters(route, field.filters);
      if (field.kind === 'sql') field.follows?.forEach((relation) => addRelation(route, relation));
      if (isParent(field)) addFields(inner, field.fields);
    }
  }

  addFilters(root, [...(entry.filters ?? []), ...(entry.softDelete?.when ?? [])]);
  entry.follows?.forEach((relation) => addRelation(root, relation));
  for (const route of routes) route.decides = true;
  addFields(root, entry.fields);
  return routes;
}
