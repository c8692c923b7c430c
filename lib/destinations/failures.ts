import type { Rejection } from '@/lib/model/document';
import { IndexloomError, PassingError } from '@/lib/model/errors';
import type { Operation } from './writer';

export interface Outcome {
  /** The request may have reached the engine, so it may still take effect. */
  uncertain?: boolean;
  retryAfterMs?: number;
  /** Its retries are used up, or sending again at once would repeat work that the engine holds. */
  final?: boolean;
}

/** A passing failure of a request to an engine. */
export class EngineUnavailable extends PassingError {
  constructor(
    code: string,
    message: string,
    remedy: string | undefined,
    readonly outcome: Outcome = {},
  ) {
    super(code, message, { remedy });
  }
}

/** What an engine said in turning a request down. */
export interface EngineWords {
  status: number;
  code?: string;
  message: string;
}

export class EngineRefusal extends IndexloomError {
  constructor(
    code: string,
    message: string,
    remedy: string | undefined,
    readonly words: EngineWords,
  ) {
    super(code, message, { remedy });
  }
}

/** A whole batch refused for the sake of some document in it, which only splitting can find. */
export class BatchRefused extends IndexloomError {}

export const TOO_LARGE = 'document_too_large';

export function refusedWith(error: unknown, ...statuses: number[]): error is EngineRefusal {
  return error instanceof EngineRefusal && statuses.includes(error.words.status);
}

/** Undefined where the engine answers with one of these statuses. */
export async function unless<Value>(statuses: number[], request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (refusedWith(error, ...statuses)) return undefined;
    throw error;
  }
}

export function indexMissing(engine: string, name: string): IndexloomError {
  return new IndexloomError('index_missing', `The index "${name}" no longer exists in ${engine}.`, {
    remedy: 'Find out what deleted it, then start a full run to build it again.',
  });
}

/** For a request to an index that must exist. */
export async function onIndex<Value>(engine: string, name: string, request: Promise<Value>): Promise<Value> {
  try {
    return await request;
  } catch (error) {
    throw refusedWith(error, 404) ? indexMissing(engine, name) : error;
  }
}

export function rejectionOf(
  { key, id, body }: Operation,
  fault: Pick<Rejection, 'code' | 'reason' | 'field'>,
): Rejection {
  return { key, id, ...fault, ...(body && { document: new TextDecoder().decode(body) }) };
}
