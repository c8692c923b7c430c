import { suggestType } from '@/lib/model/suggestions/suggest-type';
import { elementOf, familyOf, numberedItems, typed, type Operand } from '../operand';
import { plainText } from './plain-text';
import { scalarJson } from './scalar-json';
import { guarded, mismatch, type Target } from './target';

const VECTORS = ['vector', 'halfvec'];

/** SQL for a value's JSON text on one line, or for null. Throws `TypeMismatch` where no value could be converted. */
export function valueJson(value: Operand, target: Target): string {
  const { type } = target;
  if (target.array) return arrayJson(value, { ...target, array: false });
  if (type === 'json') return freeJson(value, target);
  if (type === 'vector') return vectorJson(value, target);
  if (value.type.array) throw mismatch(value, `one ${type}`);
  return type === 'map' ? mapJson(value, target) : scalarJson(value, type, target);
}

interface Elements {
  /** A set of `_item (value, position)`. */
  from: string;
  item: Operand;
  /** Whether the value is an array, and so has these elements. */
  condition: string;
}

function elementsOf(value: Operand): Elements | undefined {
  const { sql, type } = value;
  if (familyOf(type) === 'json') {
    const from = `jsonb_array_elements(${sql}::jsonb) with ordinality _item (value, position)`;
    return { from, item: typed('_item.value', 'jsonb'), condition: `jsonb_typeof(${sql}::jsonb) = 'array'` };
  }
  if (VECTORS.includes(type.base) && !type.array) {
    return elementsOf({ sql: `${sql}::real[]`, type: { ...type, base: 'float4', array: true } });
  }
  if (!type.array) return undefined;
  const from = `${numberedItems(sql)} _item (value, position)`;
  return { from, item: elementOf(value, '_item.value'), condition: `${sql} is not null` };
}

function listJson({ from }: Elements, item: string): string {
  return `(select concat('[', string_agg(${item}, ',' order by _item.position), ']') from ${from})`;
}

function arrayJson(value: Operand, target: Target): string {
  const elements = elementsOf(value);
  if (!elements) return `'[' || (${valueJson(value, target)}) || ']'`;
  const { sql } = value;
  const converted = valueJson(elements.item, target);
  const item = target.encoding.nulls === 'write' ? `coalesce(${converted}, 'null')` : converted;
  const list = listJson(elements, item);
  if (familyOf(value.type) === 'json') {
    return guarded(plainText(value), elements.condition, list, target.fault('an array', sql));
  }
  if (!value.type.array || target.encoding.nulls === 'omit') return `case when ${elements.condition} then ${list} end`;
  // An array of several dimensions keeps them: its items are poured into a pattern of the same shape.
  const lengths = `array(select array_length(${sql}, _axis) from generate_series(1, array_ndims(${sql})) _axis)`;
  const pattern = `replace(to_json(array_fill(0, ${lengths}))::text, '0', '%s')`;
  const items = `array(select ${item} from ${elements.from} order by _item.position)`;
  return `case when array_ndims(${sql}) > 1 then format(${pattern}, variadic ${items}) when ${elements.condition} then ${list} end`;
}

function freeJson(value: Operand, target: Target): string {
  const { sql, type } = value;
  const natural = suggestType(value);
  const isJsonText = familyOf(type) === 'text' && !type.enumLabels;
  if (type.array || (natural.type !== 'json' && !isJsonText)) {
    return valueJson(value, { ...target, ...natural, transforms: [] });
  }
  const json = isJsonText ? `${sql}::text::jsonb` : familyOf(type) === 'json' ? sql : `to_jsonb(${sql})`;
  if (type.base !== 'json') {
    return `nullif(${target.encoding.nulls === 'omit' ? `jsonb_strip_nulls(${json})` : json}::text, 'null')`;
  }
  // A `json` value keeps the line breaks that it was written with, and they can stand only between its tokens.
  const text = `${target.encoding.nulls === 'omit' ? `json_strip_nulls(${json})` : json}::text`;
  return `nullif(btrim(regexp_replace(${text}, E'[\\t\\n\\r][\\t\\n\\r ]*', '', 'g')), 'null')`;
}

function jsonbOf(value: Operand, wanted: string): Operand {
  const { sql, type } = value;
  if (type.base === 'hstore' || type.category === 'C') return typed(`to_jsonb(${sql})`, 'jsonb');
  if (familyOf(type) === 'text') return typed(`${sql}::text::jsonb`, 'jsonb');
  if (familyOf(type) !== 'json') throw mismatch(value, wanted);
  return typed(`${sql}::jsonb`, 'jsonb');
}

function mapJson(value: Operand, target: Target): string {
  const map = jsonbOf(value, 'a map');
  const converted = scalarJson(typed('_entry.value', 'jsonb'), target.values ?? 'keyword', target);
  const item = target.encoding.nulls === 'write' ? `coalesce(${converted}, 'null')` : `(${converted})`;
  const members = `string_agg(to_json(_entry.key)::text || ':' || ${item}, ',' order by _entry.key collate "C")`;
  const object = `(select concat('{', ${members}, '}') from jsonb_each(${map.sql}) _entry)`;
  return guarded(plainText(map), `jsonb_typeof(${map.sql}) = 'object'`, object, target.fault('an object', map.sql));
}

function vectorJson(value: Operand, target: Target): string {
  const source = familyOf(value.type) === 'text' ? jsonbOf(value, 'a vector') : value;
  const elements = elementsOf(source);
  if (!elements) throw mismatch(value, 'a vector');
  const fault = target.fault(`a vector of ${target.dimensions} numbers`, source.sql);
  const list = `concat('[', string_agg(_number.json, ',' order by _item.position), ']')`;
  const whole = `count(*) = ${target.dimensions ?? 'count(*)'} and count(_number.json) = count(*)`;
  const numbers = `${elements.from}, lateral (select ${scalarJson(elements.item, 'float', target)} as json offset 0) _number`;
  const present = familyOf(source.type) === 'json' ? plainText(source) : source.sql;
  return guarded(
    present,
    elements.condition,
    `(select case when ${whole} then ${list} else ${fault} end from ${numbers})`,
    fault,
  );
}
