export interface EngineAddress {
  url: string;
  apiKey?: string;
}

/** A plain request, with none of the product's code in it. A buffer is sent as NDJSON, and anything else as JSON. */
export async function request<Reply>(
  { url, apiKey }: EngineAddress,
  method: string,
  path: string,
  body?: Buffer<ArrayBuffer> | object,
): Promise<Reply> {
  const isReady = Buffer.isBuffer(body);
  const response = await fetch(url + path, {
    method,
    headers: {
      'content-type': isReady ? 'application/x-ndjson' : 'application/json',
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    },
    body: isReady ? (body as Buffer<ArrayBuffer>) : JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** As a task, because the direct reply has a header for each page, which is more than `fetch` takes. */
export async function reindex(engine: EngineAddress, from: string, to: string): Promise<void> {
  const body = { source: { index: from }, dest: { index: to } };
  const { task } = await request<{ task: string }>(
    engine,
    'POST',
    '/_reindex?refresh=true&wait_for_completion=false',
    body,
  );
  type Ended = { error?: unknown; response?: { failures: unknown[] } };
  const { error, response } = await request<Ended>(
    engine,
    'GET',
    `/_tasks/${task}?wait_for_completion=true&timeout=5m`,
  );
  if (response?.failures.length !== 0) throw new Error(`The reindex failed: ${JSON.stringify(error ?? response)}`);
}

export async function dropOpenSearchIndexes(engine: EngineAddress, prefix: string): Promise<void> {
  const indexes = await request<object>(engine, 'GET', `/${prefix}*/_alias`);
  for (const name of Object.keys(indexes)) await request(engine, 'DELETE', `/${name}`);
}

export async function dropMeilisearchIndexes(engine: EngineAddress, prefix: string): Promise<void> {
  const { results } = await request<{ results: { uid: string }[] }>(engine, 'GET', '/indexes?limit=10000');
  for (const { uid } of results) if (uid.startsWith(prefix)) await request(engine, 'DELETE', `/indexes/${uid}`);
}
