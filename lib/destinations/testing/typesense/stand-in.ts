/**
 * Stands in for a Typesense 29 or 30 server, of which none is packaged. stand-in.test.ts holds it to exchanges recorded
 * from real ones, so it keeps the behaviours that lose data.
 */
import { omit, pick } from 'es-toolkit';
import { parseExact, printExact } from '@/lib/model/documents/exact-json';
import { serve, type Reply, type Request, type Served } from '../serve';
import { Collection } from './collection';
import { deleteDocuments, exportDocuments, search } from './documents';
import { References } from './references';
import { Refusal, refuse, toSchema, type Schema } from './schema';
import { textOf, type Document } from './values';

const API_KEY = 'stand-in-key';

function json(value: object | string, status = 200): Reply {
  const body = typeof value === 'string' ? value : JSON.stringify(value);
  return { status, headers: { 'content-type': 'application/json; charset=utf-8' }, body };
}

function lines(body: string): Reply {
  return { status: 200, headers: { 'content-type': 'text/plain; charset=utf-8' }, body };
}

function parseBody({ body }: Request) {
  try {
    return JSON.parse(body.toString());
  } catch {
    return refuse('Bad JSON.');
  }
}

export type TypesenseVersion = 29 | 30;

const SET_KINDS = { synonym_sets: 'Synonym', curation_sets: 'Curation' } as const;
type SetKind = keyof typeof SET_KINDS;

class Server {
  /** Each text that a model would have been paid for. */
  readonly embedded: string[] = [];
  private readonly sets = { synonym_sets: new Map<string, object[]>(), curation_sets: new Map<string, object[]>() };
  private readonly collections = new Map<string, Collection>();
  private readonly aliases = new Map<string, string>();
  private readonly references = new References(this.collections, this.aliases);
  private skipsWrites = false;

  constructor(private readonly version: TypesenseVersion) {}

  answer(request: Request): Reply {
    const [path = '', queryText = ''] = request.path.split(/\?(.*)/s);
    const steps = path
      .split('/')
      .slice(1)
      .map((step) => decodeURIComponent(step.replaceAll('+', ' ')));
    const [root, name, part, id] = steps;
    const { method } = request;
    if (root === 'health') return json({ ok: true });
    if (this.version >= 30 && (part === 'synonyms' || part === 'overrides')) refuse('Not Found', 404);
    if (request.headers['x-typesense-api-key'] !== API_KEY)
      refuse('Forbidden - a valid `x-typesense-api-key` header must be sent.', 401);
    if (root === 'debug') return json({ state: 1, version: `${this.version}.0` });
    if (root === 'config') {
      this.skipsWrites = parseBody(request)['skip-writes'];
      return json({ success: true }, 201);
    }
    if (this.skipsWrites && method !== 'GET') refuse('Skipping writes.', 422);
    if (root === 'aliases') return this.alias(request, name);
    if (this.version >= 30 && (root === 'synonym_sets' || root === 'curation_sets'))
      return this.set(request, root, name);
    if (root !== 'collections' || method === 'HEAD') refuse('Not Found', 404);
    if (name === undefined)
      return method === 'GET'
        ? json([...this.collections.values()].map((one) => one.describe()))
        : this.create(request);
    if (part === undefined) return this.collection(request, name);
    if (part === 'synonyms' || part === 'overrides') {
      const rules = this.find(name).rules[part];
      if (id !== undefined && method === 'DELETE') return rules.delete(id) ? json({ id }) : refuse('Not Found', 404);
      if (id !== undefined) rules.set(id, { ...parseBody(request), id });
      return json((id && rules.get(id)) || { [part]: [...rules.values()] });
    }
    if (part !== 'documents') refuse('Not Found', 404);
    if (id === 'search' && method === 'GET' && queryText.length > 4000) {
      refuse('Query string exceeds max allowed length of 4000. Use the /multi_search end-point for larger payloads.');
    }
    return this.documents(request, this.find(name), id, new URLSearchParams(queryText));
  }

  /** A collection hides an alias of the same name. */
  private find(name: string, missing = 'Collection not found'): Collection {
    return this.collections.get(name) ?? this.collections.get(this.aliases.get(name) ?? '') ?? refuse(missing, 404);
  }

  private create(request: Request): Reply {
    const given = parseBody(request);
    const links = this.version >= 30 && this.linksIn({ synonym_sets: [], curation_sets: [], ...given });
    const collection: Collection = new Collection(
      { ...toSchema(given), ...links },
      {
        beforeStore: (document, existed) => {
          this.references.check(collection, document);
          this.embed(collection, document, existed);
        },
        afterRemove: (document) => this.references.cascade(collection, document),
      },
    );
    const { name } = collection.schema;
    if (this.collections.has(name)) refuse(`A collection with name \`${name}\` already exists.`, 409);
    this.collections.set(name, collection);
    this.references.tie(collection);
    return json(collection.describe(), 201);
  }

  private collection(request: Request, name: string): Reply {
    if (request.method === 'GET') return json(this.find(name).describe());
    if (request.method === 'PATCH') {
      const [given, altered] = [parseBody(request), this.find(name)];
      const links = this.version >= 30 ? this.linksIn(given) : {};
      Object.assign(altered.schema, links);
      return json({ ...altered.alter(omit(given, Object.keys(links))), ...links });
    }
    const collection = this.find(name, `No collection with name \`${name}\` found.`);
    this.collections.delete(collection.schema.name);
    return json(collection.describe());
  }

  /** A vector that comes with the document is taken, but up to 29 only for a new one. */
  private embed(collection: Collection, document: Document, existed: boolean): void {
    for (const { name, embed } of collection.schema.fields) {
      if (!embed || (document.has(name) && (!existed || this.version >= 30))) continue;
      const text = embed.from.flatMap((source) => collection.valuesOf(document, source).map(textOf)).join(' ');
      this.embedded.push(text);
      document.set(name, parseExact(`[${text.length},0.10000000149011612,0.5]`));
    }
  }

  private linksIn(given: Record<string, unknown>): Pick<Schema, SetKind> {
    const kinds = (Object.keys(SET_KINDS) as SetKind[]).filter((kind) => kind in given);
    for (const kind of kinds) {
      const names = given[kind];
      if (!Array.isArray(names)) refuse(`\`${kind}\` should be an array of ${kind.replace('_', ' ')}.`);
      for (const name of names)
        if (!this.sets[kind].has(name)) refuse(`${SET_KINDS[kind]} set \`${name}\` not found.`, 404);
    }
    return pick(given as Partial<Schema>, kinds);
  }

  private set(request: Request, kind: SetKind, name: string | undefined): Reply {
    const sets = this.sets[kind];
    if (name === undefined) return json([...sets].map(([name, items]) => ({ name, items })));
    const defaults =
      kind === 'synonym_sets'
        ? { root: '' }
        : { excludes: [], filter_curated_hits: false, remove_matched_tokens: false, stop_processing: true };
    if (request.method === 'PUT')
      sets.set(
        name,
        parseBody(request).items.map((item: object) => ({ ...defaults, ...item })),
      );
    const items = sets.get(name) ?? refuse(`${SET_KINDS[kind]} index not found`, 404);
    if (request.method === 'DELETE') sets.delete(name);
    return json(request.method === 'DELETE' ? { name } : request.path.endsWith('/items') ? items : { name, items });
  }

  private synonymsOf({ rules, schema }: Collection): object[] {
    const linked = (schema.synonym_sets ?? []).flatMap(
      (name) => this.sets.synonym_sets.get(name) ?? refuse('Synonym index not found', 404),
    );
    return [...rules.synonyms.values(), ...linked];
  }

  private alias(request: Request, name: string | undefined): Reply {
    if (name === undefined)
      return json({ aliases: [...this.aliases].map(([name, collection_name]) => ({ name, collection_name })) });
    if (request.method === 'PUT') {
      const target = parseBody(request).collection_name ?? refuse('Parameter `collection_name` is required.');
      if (this.collections.has(name)) refuse(`Name \`${name}\` conflicts with an existing collection name.`, 500);
      this.aliases.set(name, target);
    }
    const collection_name = this.aliases.get(name) ?? refuse('Collection not found', 404);
    if (request.method === 'DELETE') this.aliases.delete(name);
    return json({ name, collection_name });
  }

  private documents(
    { method, body }: Request,
    collection: Collection,
    id: string | undefined,
    query: URLSearchParams,
  ): Reply {
    if (query.has('filter_by')) query.set('filter_by', this.references.join(collection, query.get('filter_by')!));
    if (id === undefined)
      return method === 'DELETE' ? json(deleteDocuments(collection, query)) : refuse('Not Found', 404);
    if (method === 'POST' && id === 'import') return lines(collection.import(body, query));
    if (method === 'GET' && id === 'export') return lines(exportDocuments(collection, query));
    if (method === 'GET' && id === 'search') return json(search(collection, query, this.synonymsOf(collection)));
    const row = collection.byId.get(id);
    if (!row)
      return query.has('ignore_not_found') ? json({ id }) : refuse(`Could not find a document with id: ${id}`, 404);
    if (method === 'DELETE') collection.remove(row);
    return json(printExact(row.document));
  }
}

export async function startTypesenseStandIn(
  version: TypesenseVersion = 29,
): Promise<Served & { apiKey: string; embedded: string[] }> {
  const server = new Server(version);
  const served = await serve((request) => {
    try {
      return server.answer(request);
    } catch (error) {
      return json({ message: (error as Error).message }, error instanceof Refusal ? error.status : 500);
    }
  });
  return { ...served, apiKey: API_KEY, embedded: server.embedded };
}
