import type { IncomingHttpHeaders } from 'node:http';
import { IndexloomError } from '@/lib/model/errors';
import { BatchRefused, EngineRefusal, EngineUnavailable, TOO_LARGE, type EngineWords } from './failures';

const MAX_RETRY_AFTER_MS = 5 * 60_000;
const CHECK_SERVER = "Check that the engine is running, and that the connection's address is right.";

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was dropped',
  EPIPE: 'the connection was dropped',
  ENOTFOUND: 'the host name was not found',
  EAI_AGAIN: 'the host name could not be looked up',
  EHOSTUNREACH: 'there is no route to the host',
  ENETUNREACH: 'there is no route to the host',
};

/** `server` reads like "OpenSearch at http://host:9200". */
export function networkError(server: string, error: NodeJS.ErrnoException, connected: boolean): IndexloomError {
  const code = error.code ?? '';
  if (/CERT|SELF_SIGNED|UNABLE_TO_|ERR_TLS|ERR_OSSL/.test(code)) {
    return new IndexloomError('engine_certificate', `The certificate of ${server} is not trusted: ${error.message}.`, {
      remedy:
        'Give the authority that signed it, as `ca` where the connection takes it or in NODE_EXTRA_CA_CERTS, and use a host name that it covers.',
    });
  }
  if (code === 'EPROTO' || code.startsWith('ERR_SSL') || code.startsWith('HPE_')) {
    return new IndexloomError(
      'engine_protocol',
      `${server} does not speak the protocol that its address names (${code}).`,
      {
        remedy: 'Check the port, and whether the address should start with http:// or https://.',
      },
    );
  }
  const cause = Object.hasOwn(NETWORK_CAUSES, code) ? `${NETWORK_CAUSES[code]} (${code})` : error.message;
  const message = connected ? `${server} did not answer: ${cause}.` : `Cannot reach ${server}: ${cause}.`;
  return new EngineUnavailable('engine_unreachable', message, CHECK_SERVER, { uncertain: connected });
}

export function statusError(server: string, words: EngineWords, headers: IncomingHttpHeaders = {}): IndexloomError {
  const { status, code, message } = words;
  const said = `${[status, code].filter(Boolean).join(' ')}${message ? `: ${message}` : ''}`;
  const retryAfterMs = retryAfter(headers['retry-after']);
  if (status === 413) return new BatchRefused(TOO_LARGE, `${server} takes no request this large (${said}).`);
  if (status === 429) {
    const remedy = 'Lower `concurrency` or `batchSize`, or give the engine more room.';
    return new EngineUnavailable('engine_busy', `${server} is refusing requests for now (${said}).`, remedy, {
      retryAfterMs,
    });
  }
  if (status === 408 || (status >= 500 && status <= 504 && status !== 501)) {
    // A gateway that gave up cannot say what became of the request behind it.
    const outcome = { retryAfterMs, uncertain: true };
    return new EngineUnavailable('engine_unavailable', `${server} is not available (${said}).`, CHECK_SERVER, outcome);
  }
  if (status >= 300 && status < 400) {
    const remedy = 'Redirects are not followed. Give the connection the address that the engine itself answers on.';
    return new EngineRefusal('engine_redirect', `${server} answered with a redirect (${status}).`, remedy, words);
  }
  if (status === 401 || status === 403) {
    const remedy = "Check the connection's key or password, and that it has the permissions listed for this engine.";
    return new EngineRefusal('engine_denied', `${server} denied access (${said}).`, remedy, words);
  }
  const remedy = "Correct what the engine names, in the mapping's options or on the server, and run again.";
  return new EngineRefusal('engine_refused', `${server} refused the request (${said}).`, remedy, words);
}

function retryAfter(header: string | undefined): number | undefined {
  const delayMs = /^\s*\d+\s*$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - Date.now();
  return delayMs > 0 ? Math.min(delayMs, MAX_RETRY_AFTER_MS) : undefined;
}
