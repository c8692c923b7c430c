import type { ColumnType } from '@/lib/model/catalog';

interface JoinColumn {
  type: ColumnType;
  collation?: string;
}

/** How to make two columns comparable. Each function wraps the SQL of its side. */
export interface Comparison {
  known(sql: string): string;
  sought(sql: string): string;
  /** Whether an index on the sought column can answer the comparison. */
  indexable: boolean;
  /** Whether the columns have one type and collation, and so sort alike. */
  alike: boolean;
}

const INTEGERS = ['int2', 'int4', 'int8'];
const NUMBERS = [...INTEGERS, 'numeric', 'float4', 'float8'];
const TEXTS = ['text', 'varchar'];
const MOMENTS = ['date', 'timestamp', 'timestamptz'];

/** Columns of one family compare as Postgres compares them; all others compare as text. */
export function compareColumns(known: JoinColumn, sought: JoinColumn): Comparison {
  const [from, to] = [known.type, sought.type];
  const both = (family: string[]): boolean => isOf(from, family) && isOf(to, family);
  const sameCollation = known.collation === sought.collation;
  const collated = (sql: string): string =>
    sameCollation ? sql : `(${sql} collate ${sought.collation ?? '"default"'})`;
  const asText = (sql: string): string => `${sql}::text`;
  const same = (sql: string): string => sql;

  if (from.cast === to.cast && from.base !== 'json') {
    // A domain over an enum has no operators until it is cast.
    const plain = from.enumLabels ? (sql: string) => `${sql}::${from.cast}` : same;
    return { known: (sql) => collated(plain(sql)), sought: plain, indexable: true, alike: sameCollation };
  }
  const unlike = { known: same, sought: same, indexable: true, alike: false };
  if (both(INTEGERS)) return { ...unlike, alike: true };
  if (both(MOMENTS)) return unlike;
  if (both(NUMBERS)) return { ...unlike, indexable: isOf(from, INTEGERS) };
  if (isOf(to, INTEGERS)) return { ...unlike, known: (sql) => integerOf(`${sql}::text`) };
  if (isOf(to, ['uuid'])) return { ...unlike, known: (sql) => uuidOf(`${sql}::text`) };
  return { known: (sql) => collated(asText(sql)), sought: asText, indexable: isOf(to, TEXTS), alike: false };
}

function isOf({ base, array }: ColumnType, family: string[]): boolean {
  return !array && family.includes(base);
}

// These two cast only the text that the type itself would print, so they equal a comparison as text.

function integerOf(text: string): string {
  const fits = `${text}::numeric between -9223372036854775808 and 9223372036854775807`;
  return `(case when ${text} collate "C" ~ '^(0|-?[1-9][0-9]{0,18})$' then case when ${fits} then ${text}::bigint end end)`;
}

function uuidOf(text: string): string {
  return `(case when ${text} collate "C" ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then ${text}::uuid end)`;
}
