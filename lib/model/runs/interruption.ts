/** Why work on a run was broken off. It is not a failure of the run. */
export class Interruption extends Error {
  constructor(readonly kind: 'cancel' | 'lost' | 'shutdown' | 'restart') {
    super(`Interrupted: ${kind}`);
  }

  static is(error: unknown, ...kinds: Interruption['kind'][]): boolean {
    return error instanceof Interruption && kinds.includes(error.kind);
  }
}
