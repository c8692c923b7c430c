import { indexMissing, onIndex, refusedWith, unless } from '../failures';
import { MAX_PAGE_DOCUMENTS, PAGE_LENGTH } from '../reading';
import type { IndexedDocument } from '../writer';
import { documentsPath, withQuery, type TypesenseApi } from './api';
import { requireCollection } from './collections';
import { ENGINE } from './hosts';
import { idFilters } from './id-filters';

function documentOf(body: string): IndexedDocument {
  return { id: (JSON.parse(body) as { id: string }).id, body };
}

export async function* scan(api: TypesenseApi, name: string, signal: AbortSignal): AsyncGenerator<IndexedDocument[]> {
  // Also finds a node that answers, since a stream cannot move to another.
  await requireCollection(api, name);
  let [page, length, unfinished] = [[] as IndexedDocument[], 0, ''];
  try {
    for await (const chunk of api.hosts.current.stream({
      method: 'GET',
      path: documentsPath(name, 'export'),
      signal,
    })) {
      const lines = chunk.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        length += line.length;
        if (page.push(documentOf(line)) < MAX_PAGE_DOCUMENTS && length < PAGE_LENGTH) continue;
        yield page;
        [page, length] = [[], 0];
      }
    }
  } catch (error) {
    throw refusedWith(error, 404) ? indexMissing(ENGINE, name) : error;
  }
  if (unfinished) page.push(documentOf(unfinished));
  if (page.length > 0) yield page;
}

/** By filter where it can, since a GET of the id `search` or `export` would reach that route instead. */
export async function get(api: TypesenseApi, name: string, ids: string[]): Promise<IndexedDocument[]> {
  const { filters, byPath } = idFilters(ids.filter((id) => id !== ''));
  const replies: (string | undefined)[] = [];
  for (const filter of filters) {
    const path = withQuery(documentsPath(name, 'export'), { filter_by: filter });
    replies.push(await onIndex(ENGINE, name, api.hosts.text({ method: 'GET', path })));
  }
  if (byPath.length > 0) await requireCollection(api, name);
  for (const id of byPath)
    replies.push(await unless([404], api.hosts.text({ method: 'GET', path: documentsPath(name, id) })));
  return replies.flatMap((reply) => reply?.split('\n').filter(Boolean).map(documentOf) ?? []);
}
