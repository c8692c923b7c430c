import { difference, isEqual } from 'es-toolkit';
import type { Connection } from '../connections/connection';
import { overrideVariable, type Environment } from '../connections/resolve';
import { hasPasswordIn, type Secrets } from '../connections/secrets';
import { movesBetween, safeguardsOf, sameAddress } from '../connections/target';
import { variablesIn } from './secret-references';

interface ConnectionChange {
  name: string;
  before: Connection;
  after: Connection;
  /** In words: the other pipelines and the live run that use it. */
  dependants: string[];
}

const LIST = new Intl.ListFormat('en-GB');

/**
 * What a file's change to a stored connection does beyond its own pipeline, or cannot be taken back. Rotating a
 * password or a key does neither. A reference in an address is never read: other processes may have other values.
 */
export function consequencesOf(change: ConnectionChange, env: Environment): string[] {
  const { name, before, after, dependants } = change;
  const [old, next] = [credentialOf(before), credentialOf(after)];
  const isReplaced = next.isLiteral || signsInByVariable(change, env);
  const consequences: string[] = [];

  if (dependants.length > 0) {
    const subject = `the connection "${name}", which is used by ${LIST.format(dependants)}`;
    const moves = movesBetween(before, after);
    if (moves.length > 0) consequences.push(`The file changes the ${LIST.format(moves)} of ${subject}.`);
    else if (difference(safeguardsOf(before), safeguardsOf(after)).length > 0) {
      consequences.push(`The file weakens the TLS or sign-in checks of ${subject}.`);
    } else if (old.variables.length > 0 && !isEqual(old.variables, next.variables) && !isReplaced) {
      consequences.push(`The file takes the ${old.noun} away from ${subject}.`);
    }
  }
  if (old.isLiteral && !isReplaced) {
    consequences.push(`The file discards the stored ${old.noun} of "${name}", and holds no other.`);
  }
  return consequences;
}

function credentialOf(connection: Connection): { noun: string; isLiteral: boolean; variables: string[] } {
  const { password, apiKey } = connection as Secrets;
  const own = apiKey ?? password;
  const isInAddress = hasPasswordIn(connection, 'url') || hasPasswordIn(connection, 'hosts');
  return {
    noun: apiKey === undefined ? 'password' : 'key',
    isLiteral: own ? typeof own === 'string' : isInAddress,
    variables: variablesIn(own),
  };
}

/** Whether a variable that is set takes the place of the old credential. */
function signsInByVariable({ name, before, after }: ConnectionChange, env: Environment): boolean {
  const inUrl = hasPasswordIn(before, 'url') ? variablesIn((after as Secrets).url) : [];
  const named = [...credentialOf(after).variables, ...inUrl];
  const overrides = ['password', 'apiKey', 'url'].map((key) => overrideVariable(name, key));
  // An export names an override in place of each stored secret, so naming one is no sign of a wish to part with it.
  if (!sameAddress(before, after)) return difference(named, overrides).some((variable) => env[variable]);
  return (named.length > 0 ? named : overrides).some((variable) => env[variable]);
}
