import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { freePort, LOOPBACK } from '@/lib/local/ports';

interface Index {
  aliases: Record<string, object>;
  settings?: object;
  mappings?: object;
  documents: number;
  /** Once it serves, what it is sent is taken to replace documents, so that its count stays the ledger's. */
  serves?: boolean;
}

type AliasAction = Partial<Record<'add' | 'remove', { index: string; alias: string }>>;

export interface DiscardEndpoint {
  url: string;
  /** How many documents it has been sent. */
  received(): number;
  stop(): Promise<void>;
}

const NEWLINE = 10;
const ITEM = '{"index":{"status":201}}';

/** Speaks as much OpenSearch as a first load needs. It counts the documents in a bulk request, and keeps none. */
export async function startDiscardEndpoint(): Promise<DiscardEndpoint> {
  const indexes = new Map<string, Index>();
  let received = 0;

  async function answer(request: IncomingMessage): Promise<object | string | undefined> {
    const [, name = '', verb = ''] = decodeURIComponent(new URL(request.url ?? '', 'http://any').pathname).split('/');
    if (name === '_aliases') return moveAliases(((await json(request)) as { actions: AliasAction[] }).actions);
    if (verb === '_alias') return Object.fromEntries(indexes);
    if (request.method === 'PUT' && !verb) {
      indexes.set(name, { aliases: {}, ...((await json(request)) as object), documents: 0 });
      return {};
    }
    const [physicalName = '', index] = [...indexes].find(([own, { aliases }]) => own === name || name in aliases) ?? [];
    if (!index) return undefined;
    if (verb === '_bulk') return discard(request, index);
    if (verb === '_count') return { count: index.documents };
    return verb ? {} : { [physicalName]: index };
  }

  function moveAliases(actions: AliasAction[]): object {
    for (const { add, remove } of actions) {
      if (add) Object.assign(indexes.get(add.index)?.aliases ?? {}, { [add.alias]: {} });
      if (add) Object.assign(indexes.get(add.index) ?? {}, { serves: true });
      if (remove) delete indexes.get(remove.index)?.aliases[remove.alias];
    }
    return {};
  }

  async function discard(request: IncomingMessage, index: Index): Promise<string> {
    let lines = 0;
    for await (const chunk of request as AsyncIterable<Buffer>) {
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) lines++;
    }
    const documents = lines / 2;
    if (!index.serves) index.documents += documents;
    received += documents;
    return `{"errors":false,"items":[${Array(documents).fill(ITEM).join()}]}`;
  }

  const server = createServer(async (request, response) => {
    const reply = await answer(request).catch(() => undefined);
    response.writeHead(reply ? 200 : 404, { 'content-type': 'application/json' });
    const missing = { error: { type: 'index_not_found_exception', reason: 'no such index' } };
    response.end(typeof reply === 'string' ? reply : JSON.stringify(reply ?? missing));
  });
  const port = await freePort();
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    url: `http://${LOOPBACK}:${port}`,
    received: () => received,
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
