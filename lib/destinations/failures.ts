import type { EngineType } from '@/lib/model/connections/connection';
import type { Rejection } from '@/lib/model/documents/document';
import type { ExistingIndex, IndexPlan, MappingDifference } from '@/lib/model/engines/definition';
import { engineOf } from '@/lib/model/engines/engine-of';
import { IndexloomError, PassingError } from '@/lib/model/errors';
import type { Operation } from './writer';

export interface Outcome {
  /** The request may have reached the engine, so it may still take effect. */
  uncertain?: boolean;
  retryAfterMs?: number;
  /** Do not retry: the retries are used up, perhaps while waiting for a write that the engine has accepted. */
  final?: boolean;
}

/** A request failed, and trying again may help. */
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

/** The engine refused a whole batch because of its size or of one document. The sender splits it to find out. */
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

/** Turns a 404 into `index_missing`, for a request to an index that must exist. */
export async function onIndex<Value>(engine: string, name: string, request: Promise<Value>): Promise<Value> {
  try {
    return await request;
  } catch (error) {
    throw refusedWith(error, 404) ? indexMissing(engine, name) : error;
  }
}

/** Gives the plan's differences from the existing index, or throws if the index cannot take them all. */
export function assertCompatible(type: EngineType, plan: IndexPlan, existing: ExistingIndex): MappingDifference[] {
  const differences = engineOf(type).diff(plan.mapping, existing.mapping);
  const faults = differences
    .filter((difference) => !difference.compatible)
    .map(
      ({ path, existing: found, derived }) => `"${path}" is ${found} there and ${derived ?? 'absent'} in the mapping`,
    );
  if (faults.length === 0) return differences;
  throw new IndexloomError(
    'incompatible_mapping',
    `The index "${plan.name}" cannot take this mapping: ${faults.join('; ')}.`,
    {
      remedy: 'Set `dataMode: swap` or `schemaMode: recreate` to rebuild the index, or change the field back.',
    },
  );
}

export function rejectionOf(
  { key, id, body }: Operation,
  fault: Pick<Rejection, 'code' | 'reason' | 'field'>,
): Rejection {
  return { key, id, ...fault, ...(body && { document: new TextDecoder().decode(body) }) };
}
