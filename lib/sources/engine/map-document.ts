import { columnOf, isColumnField, type FieldType } from '@/lib/model/definition/field';
import { shapeOf, type LeafShape, type Shape } from '@/lib/model/definition/shape';
import { keyParts, type Key, type Rejection } from '@/lib/model/documents/document';
import type { Encoding } from '@/lib/model/documents/encoding';
import { fieldId, illegalId, keyIds, legalIds } from '../document-id';
import type { Built, Feed } from '../feed';
import { converterOf, coordinatesOf, Miscast, pointOf, type Dialect } from './convert';
import { valueIn, type Raw } from './raw-json';

const SHOWN_CHARACTERS = 100;

/** A document of the index that is read. */
export interface Row {
  key: Key;
  id: string;
  body: Raw;
  members: Map<string, Raw>;
}

type Fault = Pick<Rejection, 'code' | 'field' | 'reason'>;
type Reader = (members: Row['members'], faults: Fault[]) => Raw | undefined;

/** Turns rows into an entry's documents. */
export function documentMapper(
  entry: Feed['entry'],
  encoding: Encoding,
  dialectOf: (column?: string) => Dialect,
): (row: Row) => Built {
  function valueReader(
    leaf: LeafShape,
    form: Parameters<typeof pointOf>[1],
  ): (members: Row['members']) => Raw | undefined {
    const { field } = leaf;
    if (field.kind === 'geo') {
      if (field.column === undefined)
        return (members) => pointOf([valueIn(members, field.lat!), valueIn(members, field.lon!)], form);
      const dialect = dialectOf(field.column);
      return (members) => {
        const json = valueIn(members, field.column!);
        return json && pointOf(coordinatesOf(json, dialect), form);
      };
    }
    const column = isColumnField(field) ? columnOf(field) : undefined;
    const convert = converterOf(leaf as LeafShape & { type: FieldType }, encoding, dialectOf(column));
    const fixed = field.kind === 'constant' ? field.value : 'default' in field ? field.default : undefined;
    const convertFixed = converterOf(
      { ...leaf, field: { ...field, transforms: [] } } as LeafShape & { type: FieldType },
      encoding,
      dialectOf(),
    );
    return (members) => {
      const json = column && valueIn(members, column);
      if (json) return convert(json);
      return fixed === undefined || fixed === null ? undefined : convertFixed(JSON.stringify(fixed));
    };
  }

  function leafReader(leaf: LeafShape, form: Parameters<typeof pointOf>[1] = encoding.point): Reader {
    const [read, field] = [valueReader(leaf, form), leaf.names.join('.')];
    return (members, faults) => {
      try {
        const json = read(members);
        if (json === undefined && leaf.required)
          faults.push({ code: 'required_null', field, reason: `"${field}" is required, but is null.` });
        return json;
      } catch (error) {
        if (!(error instanceof Miscast)) throw error;
        const reason = `"${field}" holds ${error.json.slice(0, SHOWN_CHARACTERS)}, which is not ${error.expected}.`;
        faults.push({ code: 'cast_failed', field, reason });
        return error.json;
      }
    };
  }

  /** Gives the members, each after a comma. */
  function membersReader(readers: [name: string, read: Reader][]): (...given: Parameters<Reader>) => string {
    const named = readers.map(([name, read]) => ({ opening: `,${JSON.stringify(name)}:`, read }));
    return (members, faults) => {
      let json = '';
      for (const { opening, read } of named) {
        const value = read(members, faults);
        if (value !== undefined || encoding.nulls === 'write') json += opening + (value ?? 'null');
      }
      return json;
    };
  }

  function readerOf(shape: Shape): [string, Reader] {
    if (shape.node === 'leaf') return [shape.name, leafReader(shape)];
    const read = membersReader(shape.children.map(readerOf));
    return [shape.name, (members, faults) => `{${read(members, faults).slice(1)}}`];
  }

  const { id: rule, geoAttribute } = encoding;
  const shapes = shapeOf(entry.fields);
  const attribute = rule.from === 'key' ? rule.attribute : undefined;
  const point =
    geoAttribute && shapes.find((shape): shape is LeafShape => shape.node === 'leaf' && shape.type === 'geo');
  const readers = shapes.filter(({ name }) => name !== attribute && !(point && name === geoAttribute)).map(readerOf);
  const read = membersReader(point ? [...readers, [geoAttribute, leafReader(point, 'lng')]] : readers);
  const idOfKey = rule.from === 'key' && entry.key.length > 0 ? keyIds(rule, entry.keyDelimiter) : undefined;
  const idReader = rule.from === 'field' ? readers.find(([name]) => name === rule.field)?.[1] : undefined;
  const isLegal = rule.from === 'field' ? legalIds(rule) : () => true;

  return ({ key, members }) => {
    const faults: Fault[] = [];
    const idJson = idReader?.(members, []) ?? null;
    const id = idOfKey?.(keyParts(key)) ?? fieldId(idJson);
    const opening = attribute === undefined ? '' : `,${JSON.stringify(attribute)}:${JSON.stringify(id)}`;
    const document = `{${(opening + read(members, faults)).slice(1)}}`;
    if (rule.from === 'field' && !isLegal(id)) return { key, ...illegalId(rule.field, idJson), document };
    return faults[0] ? { key, id, ...faults[0], document } : { key, id, body: Buffer.from(document) };
  };
}
