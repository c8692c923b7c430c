import type { EngineType } from '@/lib/model/connections/connection';
import type { Destination } from '@/lib/model/definition/destination';
import type { KnownConnection } from './editor-context';

/** Undefined where the destination names no engine's connection. */
export function engineTypeOf(connections: KnownConnection[], destination?: Destination): EngineType | undefined {
  const type = connections.find(({ name }) => name === destination?.connection)?.type;
  return type === 'postgres' ? undefined : type;
}
