import { isEqual, uniq } from 'es-toolkit';
import type { Connection } from '../connections/connection';
import { overrideVariable } from '../connections/resolve';
import { joinSecrets, splitSecrets, type SecretKey, type Secrets } from '../connections/secrets';
import { sameAddress } from '../connections/target';
import { envReference } from '../definition/primitives';

/** Puts a reference to its override variable in the place of each secret. */
export function withReferences(name: string, settings: Connection, secretKeys: SecretKey[]): Connection {
  return joinSecrets(settings, Object.fromEntries(secretKeys.map((key) => [key, referenceFor(name, key)])));
}

/**
 * Undoes that for an export that comes home: a stored secret already gives way to its override variable, so it stays.
 * It never follows the connection to another address.
 */
export function withStoredSecrets(name: string, declared: Connection, stored: Connection): Connection {
  const kept = Object.entries(splitSecrets(stored).secrets).filter(([key]) =>
    isEqual((declared as Secrets)[key as SecretKey], referenceFor(name, key as SecretKey)),
  );
  const restored = joinSecrets(declared, Object.fromEntries(kept));
  return sameAddress(restored, stored) ? restored : declared;
}

/** The variables that references name, at any depth. */
export function variablesIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const reference = 'env' in value ? envReference.safeParse(value).data : undefined;
  return reference ? [reference.env] : uniq(Object.values(value).flatMap(variablesIn));
}

function referenceFor(name: string, key: SecretKey): Secrets[SecretKey] {
  const reference = { env: overrideVariable(name, key) };
  return key === 'hosts' ? [reference] : reference;
}
