import { upperFirst } from 'es-toolkit';
import pg from 'pg';
import { tableOf } from '@/lib/model/definition/relation';
import { IndexloomError, toReport } from '@/lib/model/errors';
import { repeats } from '@/lib/model/validation/repeats';
import { analyzeQuery } from '../analyze-sql';
import { tryStatements } from '../bind/try-statements';
import { sourceError } from '../connection/source-error';
import { fromTable, quoteName } from '../quote';
import type { SourceColumn, SourceTable } from './describe-tables';
import { describeTypes } from './describe-types';

const SELECT_REMEDY = 'Write one SELECT, and give each of its columns a name of its own.';

/** The rows of a SELECT, as a view. It reads none of them. Throws where the text is refused, here or by Postgres. */
export async function readQuery(client: pg.Client, sql: string): Promise<SourceTable> {
  await analyzeQuery(sql);
  const name = tableOf({ sql });
  const empty = `select * from ${fromTable(name)} limit 0`;
  const [result] = await tryStatements(client, [empty]);
  if (result instanceof pg.DatabaseError) {
    const refused = sourceError(result);
    if (toReport(refused).code === 'row_security') throw refused;
    throw new IndexloomError('invalid_sql', upperFirst(result.message), { remedy: result.hint ?? SELECT_REMEDY });
  }
  const { fields } = result!;
  const [[twice] = []] = repeats(fields.map((field) => field.name));
  if (twice !== undefined || fields.length === 0) {
    const message = twice === undefined ? 'The query has no columns' : `The query has two columns named "${twice}"`;
    throw new IndexloomError('invalid_sql', message, { remedy: SELECT_REMEDY });
  }

  const oids = fields.map(({ dataTypeID }) => dataTypeID);
  const types = await describeTypes(client, oids);
  const { rows } = await client.query<{ display: string; collatable: boolean }>(
    `select format_type(t.oid, modifier) as display, typcollation <> 0 as collatable
     from unnest($1::oid[], $2::int[]) with ordinality f (type, modifier, position) join pg_type t on t.oid = f.type
     order by position`,
    [oids, fields.map(({ dataTypeModifier }) => dataTypeModifier)],
  );
  // A row of nulls still has its columns' collations.
  const asked = fields.map((field, at) =>
    rows[at]!.collatable ? `pg_collation_for(_none.${quoteName(field.name)})` : 'null',
  );
  const text = `select ${asked.join(', ')} from (select) _one left join (${empty}) _none on true`;
  const [collations] = (await client.query<(string | null)[]>({ text, rowMode: 'array' })).rows;

  const columns = fields.map((field, at): SourceColumn => {
    const collation = collations![at];
    return {
      name: field.name,
      type: { ...types.get(field.dataTypeID)!, display: rows[at]!.display },
      ...(collation && collation !== '"default"' && { collation }),
      nullable: true,
      readable: true,
    };
  });
  const unconstrained = { primaryKey: [], indexes: [], ginColumns: [], foreignKeys: [] };
  return { ...name, ...unconstrained, kind: 'view', rows: null, columns, rowSecurity: false, inherited: false };
}
