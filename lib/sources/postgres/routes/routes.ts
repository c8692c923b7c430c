import { isParent, isRelation, type Field } from '@/lib/model/definition/field';
import { hopsOf, tableOf, type Filter, type Relation } from '@/lib/model/definition/relation';
import type { BoundEntry } from '../catalog/bound-entry';
import type { SourceTable } from '../catalog/describe-tables';

/** One place where a document reads a table, and the way from there back to the root. */
export interface Route {
  table: SourceTable;
  /** The columns by which a row finds its documents: the key at the root, and elsewhere this side of the join. */
  link: string[];
  /** The route that this one hangs from, and the columns there that pair with `link`. */
  parent?: { route: Route; columns: string[] };
  cursor?: string;
  /** Its rows decide which documents exist, and not only what they hold. */
  decides?: true;
}

/** Every table that an entry's documents read, filters included. The root is first. */
export function routesOf({ entry, table }: BoundEntry): Route[] {
  const root: Route = { table: table(tableOf(entry)), link: entry.key, cursor: entry.cursor };
  const routes = [root];

  function addRelation(start: Route, relation: Relation): Route {
    addFilters(start, relation.when);
    return hopsOf(relation).reduce((near, hop) => {
      const parent = { route: near, columns: Object.keys(hop.match) };
      const route = { table: table(tableOf(hop)), link: Object.values(hop.match), parent, cursor: hop.cursor };
      routes.push(route);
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
      if (isParent(field)) addFields(inner, field.fields);
    }
  }

  addFilters(root, [...(entry.filters ?? []), ...(entry.softDelete?.when ?? [])]);
  for (const route of routes) route.decides = true;
  addFields(root, entry.fields);
  return routes;
}
