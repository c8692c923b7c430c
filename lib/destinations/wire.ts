/**
 * Carries requests to one server. Only the types of the engines' own clients are used, since none of them can be set
 * to make one attempt, follow no redirect, keep every digit of a reply and say whether a failed request was sent.
 */
import { setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { escapeRegExp } from 'es-toolkit';
import { IndexloomError } from '@/lib/model/errors';
import type { EngineWords } from './failures';
import { withQuery, type Query, type RequestOptions, type WireRequest } from './request';
import { networkError, statusError } from './wire-errors';

const CONNECT_TIMEOUT_MS = 5000;
/** Below the five seconds after which Meilisearch closes an idle connection, so that none is reused as it closes. */
const IDLE_MS = 4000;
const MAX_QUOTED_LENGTH = 1000;

/** One attempt at a request, as it goes out. */
export interface Outgoing {
  method: string;
  url: URL;
  /** Escaped, from the root of the host, and without the query. */
  path: string;
  query: Query;
  headers: Record<string, string>;
  body?: Uint8Array;
}

export interface Server {
  engine: string;
  url: string;
  timeoutMs: number;
  headers?: Record<string, string>;
  tls?: Pick<https.AgentOptions, 'ca' | 'rejectUnauthorized'>;
  /** The key or password, which is hidden wherever an error reply quotes it. */
  secret?: string;
  /** Gives the headers to send in place of the request's own. */
  sign?(request: Outgoing): Promise<Record<string, string>>;
  /** A header, with its value, that this kind of engine puts on every successful reply. */
  brand?: [name: string, value: string];
  /** The error for a refusal whose status alone would mislead. */
  diagnose?(label: string, words: EngineWords): IndexloomError | undefined;
  /** Picks the code and the message out of an error reply. */
  explain(reply: never): Partial<Omit<EngineWords, 'status'>>;
}

export class Wire {
  readonly engine: string;
  /** The server's URL without a user or a password. */
  readonly address: string;
  /** Names the server in messages. */
  readonly label: string;
  private readonly url: URL;
  private readonly protocol: typeof http | typeof https;
  private readonly agent: http.Agent;
  private readonly closing = new AbortController();
  readonly closed = this.closing.signal;

  constructor(private readonly server: Server) {
    this.engine = server.engine;
    this.url = new URL(server.url);
    this.address = this.url.origin + this.url.pathname.replace(/\/+$/, '');
    this.label = `${server.engine} at ${this.address}`;
    this.protocol = this.url.protocol === 'https:' ? https : http;
    this.agent = new this.protocol.Agent({ keepAlive: true, timeout: IDLE_MS, ...server.tls });
    setMaxListeners(0, this.closed);
    if (Object.values(server.headers ?? {}).some((value) => /[^\x20-\x7e]/.test(value))) {
      throw new IndexloomError(
        'invalid_connection',
        `The key for ${this.label} has characters that HTTP cannot carry.`,
        {
          remedy: 'Enter it again, on one line and in plain ASCII.',
        },
      );
    }
  }

  async text(...request: WireRequest): Promise<string> {
    return join(this.stream(...request));
  }

  /** Rounds big numbers, so documents are read with `text`. */
  async json<Reply>(...request: WireRequest): Promise<Reply> {
    const text = await this.text(...request);
    try {
      return JSON.parse(text || '{}') as Reply;
    } catch {
      throw this.stranger();
    }
  }

  /** The reply's text as it arrives. Any status but 2xx throws. */
  async *stream(...[method, path, options = {}]: WireRequest): AsyncGenerator<string> {
    const response = await this.send(method, path, options);
    const status = response.statusCode ?? 0;
    const { brand } = this.server;
    if (status < 300 && brand && response.headers[brand[0]] !== brand[1]) {
      response.destroy();
      throw this.stranger();
    }
    if (status < 300) return yield* this.read(response, options.signal);
    const text = await join(this.read(response, options.signal)).catch(() => '');
    // A server that refuses early may never read the rest, so the connection cannot be used again.
    if (status === 413) response.socket?.destroy();
    throw this.errorOf(this.wordsOf(status, text), response.headers);
  }

  errorOf(words: EngineWords, headers?: http.IncomingHttpHeaders): IndexloomError {
    return this.server.diagnose?.(this.label, words) ?? statusError(this.label, words, headers);
  }

  /** The error for a reply that this kind of engine would not give. */
  stranger(): IndexloomError {
    return new IndexloomError(
      'not_an_engine',
      `The server at ${this.address} does not answer like ${this.server.engine}.`,
      {
        remedy: "Check the connection's type, and the port and the path of its address.",
      },
    );
  }

  close(): void {
    this.closing.abort(new IndexloomError('writer_closed', `The connection to ${this.label} was closed.`));
    this.agent.destroy();
  }

  private async send(
    method: string,
    path: string,
    { query = {}, json, body, headers, signal }: RequestOptions,
  ): Promise<http.IncomingMessage> {
    this.throwIfStopped(signal);
    if (signal) setMaxListeners(0, signal);
    const payload = json ? Buffer.from(JSON.stringify(json)) : body;
    const outgoing: Outgoing = {
      method,
      url: this.url,
      path: this.url.pathname.replace(/\/+$/, '') + path,
      query,
      headers: { ...(json && { 'content-type': 'application/json' }), ...headers, ...this.server.headers },
      body: payload,
    };
    const signed = this.server.sign ? await this.server.sign(outgoing) : outgoing.headers;
    const request = this.protocol.request(this.url, {
      method,
      path: withQuery(outgoing.path, query),
      headers: { ...signed, 'content-length': payload?.length ?? 0 },
      agent: this.agent,
      signal,
    });
    let connected = false;
    request.once('socket', (socket) => {
      if (socket.connecting) socket.once('connect', () => (connected = true));
      else connected = true;
    });
    const timers = [
      setTimeout(() => connected || request.destroy(timedOut(CONNECT_TIMEOUT_MS)), CONNECT_TIMEOUT_MS),
      setTimeout(() => request.destroy(timedOut(this.server.timeoutMs)), this.server.timeoutMs),
    ];
    try {
      return await new Promise((resolve, reject) => {
        request.on('response', resolve).on('error', reject).end(payload);
      });
    } catch (error) {
      this.throwIfStopped(signal);
      throw networkError(this.label, error as Error, connected);
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  /** The clock runs only while the server is awaited, so a slow reader does not time out. */
  private async *read(response: http.IncomingMessage, signal?: AbortSignal): AsyncGenerator<string> {
    const { timeoutMs } = this.server;
    const arm = (): NodeJS.Timeout => setTimeout(() => response.destroy(timedOut(timeoutMs)), timeoutMs);
    let timer = arm();
    try {
      for await (const chunk of response.setEncoding('utf8')) {
        clearTimeout(timer);
        yield chunk as string;
        timer = arm();
      }
    } catch (error) {
      this.throwIfStopped(signal);
      throw networkError(this.label, error as Error, true);
    } finally {
      clearTimeout(timer);
    }
  }

  private throwIfStopped(signal: AbortSignal | undefined): void {
    signal?.throwIfAborted();
    this.closed.throwIfAborted();
  }

  private wordsOf(status: number, text: string): EngineWords {
    let words: Partial<EngineWords> = {};
    try {
      words = this.server.explain(JSON.parse(text) as never);
    } catch {
      // A gateway in front of the engine answers in plain text or HTML.
    }
    const said = String(words.message ?? (text.trimStart().startsWith('<') ? http.STATUS_CODES[status] : text));
    const message = this.server.secret
      ? said.replaceAll(new RegExp(`(?<!\\w)${escapeRegExp(this.server.secret)}(?!\\w)`, 'g'), '[hidden]')
      : said;
    return { status, code: words.code, message: message.trim().slice(0, MAX_QUOTED_LENGTH) };
  }
}

function timedOut(timeoutMs: number): Error {
  return new Error(`timed out after ${timeoutMs / 1000} s`);
}

async function join(chunks: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  return text;
}
