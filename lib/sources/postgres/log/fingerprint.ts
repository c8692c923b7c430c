import { createHash } from 'node:crypto';
import { pick } from 'es-toolkit';
import type { Client } from 'pg';
import type { ColumnType } from '@/lib/model/catalog';
import { readTables } from '../catalog/describe-tables';
import type { Database } from '../connection/database';
import { readPublication } from '../preflight/publication';
import { quoteTable, tableLabel } from '../quote';
import { holdsRows, readMembers, revealsColumns } from './members';
import type { Watch } from './watches';

/**
 * Facts of the catalog that can change documents, or hide changes, without a trace in the log. Each is filed under
 * the words that announce its change.
 */
type Facts = [announcement: string, digest: string][];

export async function takeFingerprint(source: Database, watches: Watch[], publicationName: string): Promise<string> {
  const names = watches.map(({ route }) => route.table);
  const views = watches.flatMap((watch) => watch.views ?? []);
  const [members, tables, publication, labelIds, policies, rules] = await source.read(
    async (client) =>
      [
        await readMembers(client, names, publicationName),
        await readTables(client, names),
        await readPublication(client, publicationName),
        await readLabelIds(client, watches),
        source.rowSecurity === 'apply' ? await readPolicies(client, watches) : [],
        await readRules(client, views),
      ] as const,
  );
  const facts: Facts = [];
  const note = (announcement: string, fact: unknown): number =>
    facts.push([
      announcement,
      createHash('sha256')
        .update(JSON.stringify([fact]))
        .digest('base64')
        .slice(0, 12),
    ]);

  note(
    `The publication ${publicationName} was dropped or changed.`,
    publication && pick(publication, ['oid', 'complete']),
  );
  note('A row-level security policy changed.', policies);
  for (const view of views) note(`The view ${tableLabel(view)} was changed or dropped.`, rules.get(view.oid));
  for (const [at, { route, reads }] of watches.entries()) {
    if (route.table.query !== undefined) continue;
    const label = tableLabel(route.table);
    const table = tables.find((candidate) => quoteTable(candidate) === quoteTable(route.table));
    const own = members.filter((member) => member.of === at);
    const holders = own.filter(holdsRows);
    const numbers = new Map(own.find((member) => quoteTable(member) === quoteTable(route.table))?.columnNumbers);
    note(
      `${label} was renamed, dropped or replaced, or its partitions changed.`,
      own.map((member) => member.oid),
    );
    for (const name of reads) {
      const column = table?.columns.find((candidate) => candidate.name === name);
      note(`The column ${label}.${name} was renamed, dropped or given another type.`, [
        numbers.get(name),
        column?.type.display,
        column?.collation,
        column?.generatedFrom,
      ]);
      for (const value of column?.type.enumLabels ?? [])
        note(
          `The label ${value} of ${label}.${name} was renamed.`,
          labelIds.get(JSON.stringify([column && enumOf(column.type), value])),
        );
    }
    note(
      `${label} was truncated or rewritten.`,
      holders.map((member) => member.file),
    );
    note(`The primary key or the row security of ${label} changed.`, [table?.primaryKey, table?.rowSecurity]);
    note(
      `The replica identity of ${label} changed.`,
      holders.map((member) => revealsColumns(member, route.link)),
    );
    note(
      `${label} was taken out of the publication.`,
      holders.map((member) => [member.published, member.membership]),
    );
  }
  return JSON.stringify(facts);
}

async function readPolicies(client: Client, watches: Watch[]): Promise<unknown[]> {
  const query = `select polcmd, polpermissive, polroles, pg_get_expr(polqual, polrelid) from pg_policy
    where polrelid = any(select to_regclass(unnest($1::text[]))) order by oid`;
  return (await client.query(query, [watches.map(({ route }) => quoteTable(route.table))])).rows;
}

/** What defines each view. Unlike its text, this is read without a lock on the tables under it. */
async function readRules(client: Client, views: { oid: number }[]): Promise<Map<number, string>> {
  if (views.length === 0) return new Map();
  const { rows } = await client.query<{ oid: number; rule: string }>(
    `select ev_class as oid, md5(ev_action::text) as rule from pg_rewrite where ev_class = any($1) and rulename = '_RETURN'`,
    [views.map(({ oid }) => oid)],
  );
  return new Map(rows.map(({ oid, rule }) => [oid, rule]));
}

function enumOf({ cast }: ColumnType): string {
  return cast.replace(/\[\]$/, '');
}

/** By type and label. Two labels that trade names keep the same list, but not the same ids. */
async function readLabelIds(client: Client, watches: Watch[]): Promise<Map<string, number>> {
  const types = watches.flatMap(({ route }) =>
    route.table.columns.flatMap(({ type }) => (type.enumLabels ? enumOf(type) : [])),
  );
  const { rows } = await client.query<{ type: string; label: string; id: number }>(
    `select name as type, enumlabel as label, e.oid as id
     from unnest($1::text[]) name join pg_enum e on enumtypid = to_regtype(name)`,
    [types],
  );
  return new Map(rows.map(({ type, label, id }) => [JSON.stringify([type, label]), id]));
}

/** Says what has changed, if anything. A fact that is only new, such as an added enum label, changes no document. */
export function changeBetween(before: string, after: string): string | undefined {
  const holding = new Set((JSON.parse(after) as Facts).map(String));
  return (JSON.parse(before) as Facts).find((fact) => !holding.has(String(fact)))?.[0];
}
