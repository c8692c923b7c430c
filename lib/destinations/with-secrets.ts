import type { Environment } from '@/lib/model/connections/resolve';
import { envReference, type JsonObject } from '@/lib/model/definition/primitives';
import type { IndexPlan } from '@/lib/model/engines/definition';
import { HIDDEN, hideSecrets, mapSecrets, secretsIn, type FoundSecret } from '@/lib/model/engines/option-secrets';
import { IndexloomError } from '@/lib/model/errors';
import { formatPath } from '@/lib/model/problem';
import type { Writer } from './writer';

/** Where the references in a mapping's options are read. */
export interface SecretSources {
  env: Environment;
  unseal?(id: string): Promise<string | undefined>;
}

/** A shorter text would be found all over a message, and is no key to anything. */
const SHORTEST_HIDDEN = 4;

/** The mapping as the engine must get it. Never store or show the result. */
export async function revealSecrets(mapping: JsonObject, sources: SecretSources): Promise<JsonObject> {
  const values = await Promise.all(secretsIn(mapping).map((found) => valueOf(found, sources)));
  return mapSecrets(mapping, () => values.shift()!);
}

async function valueOf({ path, value }: FoundSecret, { env, unseal }: SecretSources): Promise<string> {
  if (typeof value === 'string') return value;
  const option = formatPath(path);
  if ('sealed' in value) {
    const text = await unseal?.(value.sealed);
    if (text !== undefined) return text;
    throw new IndexloomError('unknown_secret', `The option ${option} names a secret that is not stored here.`, {
      remedy: 'Write { env: NAME } or the secret itself in its place.',
    });
  }
  const name = envReference.safeParse(value).data?.env;
  const text = name && Object.hasOwn(env, name) ? env[name]?.trim() : undefined;
  if (text) return text;
  throw new IndexloomError('unset_variable', `${value.env} is not set, and the option ${option} is taken from it.`, {
    remedy: `Set ${value.env} in the environment of each worker.`,
  });
}

/** The writer, reading references only as it sends a mapping, and hiding secrets in whatever the engine says. */
export function withSecrets(writer: Writer, sources: SecretSources): Writer {
  const hiders = new WeakMap<JsonObject, Promise<(text: string) => string>>();

  function hiderOf({ mapping }: IndexPlan): Promise<(text: string) => string> {
    if (!hiders.has(mapping)) hiders.set(mapping, createHider(mapping, sources));
    return hiders.get(mapping)!;
  }

  async function hidingSecrets<Result>(plan: IndexPlan, call: () => Promise<Result>): Promise<Result> {
    try {
      return await call();
    } catch (error) {
      throw error instanceof IndexloomError ? reworded(error, await hiderOf(plan)) : error;
    }
  }

  const sending = <Result>(plan: IndexPlan, send: (revealed: IndexPlan) => Promise<Result>): Promise<Result> =>
    hidingSecrets(plan, async () => send({ ...plan, mapping: await revealSecrets(plan.mapping, sources) }));

  return {
    ...writer,
    async inspect(name, how) {
      const existing = await writer.inspect(name, how);
      return existing && { ...existing, mapping: hideSecrets(existing.mapping) };
    },
    create: (plan, ...rest) => sending(plan, (revealed) => writer.create(revealed, ...rest)),
    extend: (plan, ...rest) => sending(plan, (revealed) => writer.extend(revealed, ...rest)),
    restoreSettings: (plan, paths) => sending(plan, async (revealed) => writer.restoreSettings?.(revealed, paths)),
    // Of `from` only the keys matter, so its references are not read.
    tune: (from, to) => sending(to, (revealed) => writer.tune(from, revealed)),
    createStaging: (plan, ...rest) => sending(plan, (revealed) => writer.createStaging(revealed, ...rest)),
    // An embedder is called as documents arrive, and its refusal may quote the key.
    async write(target, ...rest) {
      const result = await hidingSecrets(target.plan, () => writer.write(target, ...rest));
      if (result.rejected.length === 0 && result.retryReason === undefined) return result;
      const hide = await hiderOf(target.plan);
      return {
        ...result,
        rejected: result.rejected.map((rejection) => ({ ...rejection, reason: hide(rejection.reason) })),
        ...(result.retryReason !== undefined && { retryReason: hide(result.retryReason) }),
      };
    },
    search: (target, request) => hidingSecrets(target.plan, () => writer.search(target, request)),
  };
}

async function createHider(mapping: JsonObject, sources: SecretSources): Promise<(text: string) => string> {
  const values = await Promise.all(secretsIn(mapping).map((found) => valueOf(found, sources).catch(() => '')));
  // A service quotes the token of "Bearer TOKEN" alone, and an engine may quote JSON.
  const forms = values
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), value.replace(/^\w+ /, '')])
    .filter((form) => form.length >= SHORTEST_HIDDEN)
    .sort((a, b) => b.length - a.length);
  return (text) => forms.reduce((rest, form) => rest.replaceAll(form, HIDDEN), text);
}

/** Hides secrets in the error itself, since callers tell failures apart by their class and a copy would lose it. */
function reworded(error: IndexloomError, hide: (text: string) => string): IndexloomError {
  if (hide(error.message) === error.message) return error;
  error.message = error.report.message = hide(error.message);
  error.stack = error.stack && hide(error.stack);
  if ('words' in error) Object.assign(error.words as object, { message: error.message });
  delete error.cause;
  return error;
}
