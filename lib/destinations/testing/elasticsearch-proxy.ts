import { omit } from 'es-toolkit';
import { flatSettings } from '@/lib/model/engines/opensearch/settings';
import { startFaultProxy } from './fault-proxy';
import type { Reply, Request, Served } from './serve';

/**
 * Stands in for Elasticsearch 9.2, of which no server is packaged: a real OpenSearch does the work, and this enforces
 * the differences that Elastic documents.
 */

const API_KEY = Buffer.from('stand-in:key').toString('base64');
const BRAND = { 'x-elastic-product': 'Elasticsearch' };
const OPENSEARCH_ONLY = /"(knn_vector|knn|max_analyzer_offset|flat_object)"/;
const SERVERLESS_SETTING =
  /^(analysis\.|(default|final)_pipeline|query\.default_field|refresh_interval|blocks\.|mapping\.total_fields\.)/;

function refusal(status: number, type: string, reason: string): Reply {
  const headers = { 'content-type': 'application/json', ...(status !== 401 && BRAND) };
  return { status, headers, body: JSON.stringify({ error: { type, reason }, status }) };
}

export async function startElasticsearchProxy(
  openSearchUrl: string,
  { serverless = false } = {},
): Promise<Served & { apiKey: string }> {
  const proxy = await startFaultProxy(openSearchUrl);
  /** The names of `dense_vector` fields. OpenSearch holds them as floats, with `dims` in their `meta`. */
  const vectors = new Set<string>();

  function toOpenSearch({ path, body }: Request): string {
    const json = JSON.parse(body.toString(), (key, value) => {
      if (value?.type !== 'dense_vector') return value;
      vectors.add(key);
      return { type: 'float', meta: { dims: String(value.dims) } };
    });
    if (/\/_search(\?|$)/.test(path) && vectors.size > 0) json._source ??= { excludes: [...vectors] };
    if (json._source?.exclude_vectors === false) json._source = true;
    return JSON.stringify(json).replace('"max_analyzed_offset"', '"max_analyzer_offset"');
  }

  proxy.inject(/./, async (request, forward) => {
    const { method, path, headers, body } = request;
    if (headers.authorization !== `ApiKey ${API_KEY}`)
      return refusal(401, 'security_exception', `unable to authenticate for REST request [${path}]`);
    if (path.startsWith('/_plugins'))
      return refusal(400, 'illegal_argument_exception', `no handler found for uri [${path}]`);
    if (serverless && path.includes('/_search_shards'))
      return refusal(
        410,
        'api_not_available_exception',
        `Request for uri [${path}] exists but is not available when running in serverless mode`,
      );
    const isJson = body.length > 0 && !/\/_(bulk|doc)/.test(path);
    const foreign = isJson && OPENSEARCH_ONLY.exec(body.toString());
    if (foreign) return refusal(400, 'x_content_parse_exception', `unknown field or type [${foreign[1]}]`);
    if (serverless && isJson && method === 'PUT') {
      const { settings, index } = JSON.parse(body.toString());
      const denied = [...flatSettings(settings ?? index ?? {}).keys()].filter((name) => !SERVERLESS_SETTING.test(name));
      const reason = `Settings [${denied.map((name) => `index.${name}`)}] are not available when running in serverless mode`;
      if (denied.length > 0) return refusal(400, 'illegal_argument_exception', reason);
    }

    const reply = await forward({
      ...request,
      path: /\/_mget$/.test(path) && vectors.size > 0 ? `${path}?_source_excludes=${[...vectors]}` : path,
      // Elastic's client asks for a media type of its own.
      headers: { ...omit(headers, ['authorization', 'accept', 'accept-encoding']), 'content-type': 'application/json' },
      body: isJson ? Buffer.from(toOpenSearch(request)) : body,
    });
    const answer = { ...reply, headers: { ...reply.headers, ...BRAND } };
    if (path === '/') return { ...answer, body: JSON.stringify({ version: { number: '9.2.0' } }) };
    if (!path.includes('flat_settings')) return answer;
    const shown = JSON.parse(reply.body.toString(), (key, value) => {
      if (value?.meta?.dims)
        return { type: 'dense_vector', dims: Number(value.meta.dims), index: true, similarity: 'cosine' };
      return serverless && key.startsWith('index.') && !SERVERLESS_SETTING.test(key.slice('index.'.length))
        ? undefined
        : value;
    });
    return { ...answer, body: JSON.stringify(shown) };
  });
  return { url: proxy.url, stop: proxy.stop, apiKey: API_KEY };
}
