import { takeWhile } from 'es-toolkit';
import type { SCALAR_TYPES } from '@/lib/model/definition/field';
import { familyOf, typed, type Operand } from '../operand';
import { exactNumber, numberJson } from './number-json';
import { isFinite, isoJson, plainText } from './plain-text';
import { guarded, matches, mismatch, type Target } from './target';

const UUID = '[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}';
const CLOCK = '([01]?[0-9]|2[0-4]):[0-5][0-9](:[0-6][0-9]([.][0-9]+)?)? ?(z|utc|[+-][0-9]{2}(:?[0-9]{2})?)?';
/** Postgres would also take "today" and "3/4/05", whose meanings depend on when and where they are read. */
const ISO_MOMENT = `[0-9]{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12][0-9]|3[01])([t ]${CLOCK})?|-?infinity`;

export function scalarJson(value: Operand, type: (typeof SCALAR_TYPES)[number], target: Target): string {
  const source = transformed(value, target);
  switch (type) {
    case 'text':
    case 'identifier':
    case 'keyword':
    case 'enum':
      return `to_json(${source.type.base === 'text' ? source.sql : plainText(source)})::text`;
    case 'uuid':
      if (source.type.base === 'uuid') return `'"' || ${source.sql}::text || '"'`;
      return parsed(source, UUID, 'a UUID', target, (text) => `'"' || btrim(${text})::uuid::text || '"'`);
    case 'boolean':
      return booleanJson(source, target);
    case 'date':
    case 'timestamp':
      return momentJson(source, type, target);
    case 'binary':
      return binaryJson(source);
    default:
      return numberJson(source, type, target);
  }
}

function transformed(value: Operand, { transforms: all = [], caseCollation }: Target): Operand {
  // From there on, they are for a stage in the worker.
  const transforms = takeWhile(all, (transform) => transform !== 'html_to_text');
  if (transforms.length === 0 || !['text', 'json', 'other'].includes(familyOf(value.type))) return value;
  const sql = transforms.reduce((text, transform) => {
    if (transform === 'trim') return `btrim(${text}, E' \\t\\n\\r\\f\\013')`;
    return `${transform === 'lowercase' ? 'lower' : 'upper'}(${text} collate ${caseCollation})`;
  }, plainText(value));
  const type = { ...value.type, base: 'text', category: 'S' };
  return { sql: `(${sql} collate "C")`, type };
}

/** Reads text that has the right form, and rejects the document where it has not. */
function parsed(
  value: Operand,
  form: string,
  expected: string,
  target: Target,
  convert: (text: string) => string,
): string {
  if (!['text', 'json'].includes(familyOf(value.type))) throw mismatch(value, expected);
  const text = plainText(value);
  return guarded(text, matches(text, form), convert(text), target.fault(expected, text));
}

function booleanJson(value: Operand, target: Target): string {
  const family = familyOf(value.type);
  if (family === 'boolean') return `${value.sql}::text`;
  if (family === 'integer') return `(${value.sql} <> 0)::text`;
  if (family === 'numeric' || family === 'float') {
    const { sql } = exactNumber(value);
    return `case when ${isFinite(sql)} then (${sql} <> 0)::text end`;
  }
  return parsed(value, 't|true|y|yes|on|1|f|false|n|no|off|0', 'a boolean', target, (text) => `${text}::boolean::text`);
}

function momentJson(value: Operand, type: 'date' | 'timestamp', target: Target): string {
  const write = (instant: string): string => {
    const moment = `${instant}::${type === 'date' ? 'date' : 'timestamptz'}`;
    const format = target.format ?? target.encoding.timeFormat;
    if (format === 'iso') return isoJson(moment);
    const units = `extract(epoch from ${moment})${format === 'unix_ms' ? ' * 1000' : ''}`;
    return `case when isfinite(${moment}) then floor(${units})::text end`;
  };
  if (['date', 'timestamp'].includes(familyOf(value.type))) return write(value.sql);
  return parsed(value, ISO_MOMENT, `an ISO 8601 ${type}`, target, (text) => write(`${text}::timestamptz`));
}

/** Text as an instant, for comparing. Text in another form is made to fail the cast, which rejects its document. */
export function isoInstant(value: Operand): Operand {
  const text = plainText(value);
  const checked = `case when ${matches(text, ISO_MOMENT)} then ${text} else 'not ISO 8601: ' || ${text} end`;
  return typed(`(${checked})::timestamptz`, 'timestamptz');
}

function binaryJson(value: Operand): string {
  const family = familyOf(value.type);
  if (family !== 'bytes' && family !== 'text' && family !== 'json') throw mismatch(value, 'binary data');
  const sql = family === 'bytes' ? value.sql : `convert_to(${plainText(value)}, 'UTF8')`;
  return `'"' || ${plainText({ sql, type: { ...value.type, base: 'bytea' } })} || '"'`;
}
