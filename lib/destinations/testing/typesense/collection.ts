import { gunzipSync } from 'node:zlib';
import { parseExact, printExact, type ExactJson } from '@/lib/model/documents/exact-json';
import { PATCHED_FIELD, Refusal, refuse, toField, type Field, type Schema } from './schema';
import { validate } from './validate';
import { hasType, leaves, pathOf, placesOf, scalarType, stored, textOf, type Document } from './values';

export interface Row {
  document: Document;
  /** By field: values that the index never lets go of, since a null key stood beside them in an array. */
  stale: Map<string, ExactJson[]>;
  deleted?: boolean;
}

export class Collection {
  /** In order of first insertion. A deleted row stays only while the index has stale values for it. */
  readonly rows = new Set<Row>();
  readonly byId = new Map<string, Row>();
  readonly rules = { synonyms: new Map<string, object>(), overrides: new Map<string, object>() };
  private inserted = 0;

  constructor(
    readonly schema: Schema,
    /** What reaches beyond one collection. */
    private readonly hooks: {
      beforeStore(document: Document, existed: boolean): void;
      afterRemove(document: Document): void;
    },
  ) {}

  living(): Row[] {
    return [...this.rows].filter((row) => !row.deleted);
  }

  describe(): object {
    const fields = this.schema.fields.map((field) => {
      const key = field.embed?.model_config.api_key;
      const api_key = key?.slice(0, 5).padEnd(key.length, '*');
      return key
        ? { ...field, embed: { ...field.embed, model_config: { ...field.embed!.model_config, api_key } } }
        : field;
    });
    return {
      ...this.schema,
      created_at: 0,
      fields: fields.length > 0 ? fields : null,
      num_documents: this.living().length,
    };
  }

  valuesOf(document: Document, name: string): ExactJson[] {
    const places = placesOf(document, pathOf(document, name, this.schema.enable_nested_fields));
    return places.flatMap(({ holder, key }) => leaves(holder.get(key)));
  }

  remove(row: Row): void {
    this.byId.delete(String(row.document.get('id')));
    row.deleted = true;
    if (row.stale.size === 0) this.rows.delete(row);
    this.hooks.afterRemove(row.document);
  }

  import(body: Buffer, query: URLSearchParams): string {
    const action = query.get('action') ?? 'create';
    if (!['create', 'upsert', 'update', 'emplace'].includes(action))
      refuse('Parameter `action` must be a create|update|upsert.');
    // Known by its first bytes, and cut off at ten times its size.
    const text = body[0] === 0x1f && body[1] === 0x8b ? gunzipSync(body).subarray(0, body.length * 10) : body;
    let last: Document = new Map();
    const results = text
      .toString()
      .split('\n')
      .filter(Boolean)
      .map((line) => {
        const result: Record<string, unknown> = { success: true };
        try {
          this.put((last = parseLine(line)), action);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          Object.assign(result, { success: false, code: error.status, error: error.message });
        }
        if (query.has('return_doc')) result.document = result.success ? JSON.parse(line) : line;
        // After a line that does not parse, this is still the line before.
        if (query.has('return_id') && last.has('id')) result.id = JSON.parse(printExact(last.get('id') ?? null));
        return JSON.stringify(result);
      });
    return results.join('\n');
  }

  private put(given: Document, action: string): void {
    const generated = !given.has('id');
    if (generated && action === 'update') refuse('For update, the `id` key must be provided.');
    if (generated) given.set('id', String(this.inserted));
    const id = given.get('id');
    if (typeof id !== 'string') refuse("Document's `id` field should be a string.");
    if (id === '') refuse('The `id` should not be empty.');
    const old = generated ? undefined : this.byId.get(id);
    if (old && action === 'create') refuse(`A document with id ${id} already exists.`, 409);
    if (!old && action === 'update') refuse(`Could not find a document with id: ${id}`, 404);
    const document = old && action !== 'upsert' ? merged(old.document, given) : given;
    const stuck = this.schema.fields.filter(({ name }) =>
      placesOf(document, name.split('.')).some(({ holder, key, inArray }) => inArray && holder.get(key) === null),
    );
    this.hooks.beforeStore(document, old !== undefined);
    validate(document, this.schema, old !== undefined);
    for (const { name, store } of this.schema.fields) if (!store) document.delete(name);
    if (old) for (const [key, value] of document) if (value === null) document.delete(key);
    const row = old ?? { document, stale: new Map() };
    row.document = stored(document) as Document;
    for (const { name } of stuck) row.stale.set(name, this.valuesOf(document, name));
    if (!old) this.inserted++;
    this.rows.add(row);
    this.byId.set(id, row);
  }

  alter({ fields, metadata, ...others }: Partial<Schema>): object {
    if (Object.keys(others).length > 0) refuse('Only `fields` and `metadata` can be updated at the moment.');
    if (metadata) this.schema.metadata = metadata;
    if (fields?.length === 0)
      refuse('The `fields` value should be an array of objects containing the field `name` and other properties.');
    let next = this.schema.fields;
    const changes = fields?.map((given) => {
      const { name } = given;
      const present = next.some((field) => field.name === name);
      if (name === 'id') refuse('Field `id` cannot be altered.');
      if (given.drop) {
        if (!present) refuse(`Field \`${name}\` is not part of collection schema.`);
        next = next.filter((field) => field.name !== name);
        return { drop: true, embed: null, name };
      }
      if (present) {
        refuse(
          `Field \`${name}\` is already part of the schema: To change this field, drop it first before adding it back to the schema.`,
        );
      }
      const field = toField(given, this.schema.enable_nested_fields);
      this.checkStored(field);
      next = [...next, field];
      return { ...PATCHED_FIELD, ...field };
    });
    this.schema.fields = next;
    return { fields: changes, metadata };
  }

  private checkStored(field: Field): void {
    const [name, type] = [field.name, scalarType(field)];
    for (const values of this.living().map(({ document }) => this.valuesOf(document, name))) {
      if (values.length === 0 && !field.optional) {
        refuse(
          `Field \`${name}\` has been declared in the schema, but is not found in the documents already present in the collection. If you still want to add this field, set it as \`optional: true\`.`,
        );
      }
      if (type !== 'string' && !values.every((value) => hasType(value, type) || !Number.isNaN(Number(textOf(value))))) {
        refuse(
          `Schema change is incompatible with the type of documents already stored in this collection. Existing data for field \`${name}\` cannot be coerced into an ${type}.`,
        );
      }
    }
  }
}

function parseLine(line: string): Document {
  try {
    JSON.parse(line, (_, value) => (typeof value === 'string' && /\p{Cs}/u.test(value) ? refuse('') : value));
  } catch {
    refuse('Bad JSON: [json.exception.parse_error.101]');
  }
  const value = parseExact(line);
  return value instanceof Map ? value : refuse('Bad JSON: not a properly formed document.');
}

function merged(old: Document, given: Document): Document {
  const result = new Map(old);
  for (const [key, value] of given) {
    const earlier = old.get(key);
    result.set(key, earlier instanceof Map && value instanceof Map ? merged(earlier, value) : value);
  }
  return result;
}
