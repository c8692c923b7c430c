/**
 * Stands in for a Typesense 29 server, of which none is packaged. stand-in.test.ts holds it to exchanges recorded
 * from a real one, so it keeps the behaviours that lose data.
 */
import { printExact } from '@/lib/model/documents/exact-json';
import { serve, type Reply, type Request, type Served } from '../serve';
import { Collection } from './collection';
import { deleteDocuments, exportDocuments, search } from './documents';
import { Refusal, refuse, toSchema } from './schema';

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

class Server {
  private readonly collections = new Map<string, Collection>();
  private readonly aliases = new Map<string, string>();
  private skipsWrites = false;

  answer(request: Request): Reply {
    const [path = '', queryText = ''] = request.path.split(/\?(.*)/s);
    const steps = path
      .split('/')
      .slice(1)
      .map((step) => decodeURIComponent(step.replaceAll('+', ' ')));
    const [root, name, part, id] = steps;
    const { method } = request;
    if (root === 'health') return json({ ok: true });
    if (request.headers['x-typesense-api-key'] !== API_KEY)
      refuse('Forbidden - a valid `x-typesense-api-key` header must be sent.', 401);
    if (root === 'debug') return json({ state: 1, version: '29.0' });
    if (root === 'config') {
      this.skipsWrites = parseBody(request)['skip-writes'];
      return json({ success: true }, 201);
    }
    if (this.skipsWrites && method !== 'GET') refuse('Skipping writes.', 422);
    if (root === 'aliases') return this.alias(request, name);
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
    const collection = new Collection(toSchema(parseBody(request)));
    const { name } = collection.schema;
    if (this.collections.has(name)) refuse(`A collection with name \`${name}\` already exists.`, 409);
    this.collections.set(name, collection);
    return json(collection.describe(), 201);
  }

  private collection(request: Request, name: string): Reply {
    if (request.method === 'GET') return json(this.find(name).describe());
    if (request.method === 'PATCH') return json(this.find(name).alter(parseBody(request)));
    const collection = this.find(name, `No collection with name \`${name}\` found.`);
    this.collections.delete(collection.schema.name);
    return json(collection.describe());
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
    if (id === undefined)
      return method === 'DELETE' ? json(deleteDocuments(collection, query)) : refuse('Not Found', 404);
    if (method === 'POST' && id === 'import') return lines(collection.import(body, query));
    if (method === 'GET' && id === 'export') return lines(exportDocuments(collection, query));
    if (method === 'GET' && id === 'search') return json(search(collection, query));
    const row = collection.byId.get(id);
    if (!row)
      return query.has('ignore_not_found') ? json({ id }) : refuse(`Could not find a document with id: ${id}`, 404);
    if (method === 'DELETE') collection.remove(row);
    return json(printExact(row.document));
  }
}

export async function startTypesenseStandIn(): Promise<Served & { apiKey: string }> {
  const server = new Server();
  const served = await serve((request) => {
    try {
      return server.answer(request);
    } catch (error) {
      return json({ message: (error as Error).message }, error instanceof Refusal ? error.status : 500);
    }
  });
  return { ...served, apiKey: API_KEY };
}
