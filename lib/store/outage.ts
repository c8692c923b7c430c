const CODES = /^(08...|57P0[123]|53300|40001|40P01|E(CONN\w+|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|AI_AGAIN|NOTFOUND))$/;

/** `pg` gives these failures no code. */
const MESSAGES = /^(Connection terminated|timeout exceeded when trying to connect|Client (has|was) .* not queryable)/;

/** Whether the app's database was away, or aborted a transaction that is worth trying again. */
export function isStoreOutage(error: unknown): boolean {
  if (!(error instanceof Error) || 'report' in error) return false;
  return (
    ('code' in error && CODES.test(String(error.code))) || MESSAGES.test(error.message) || isStoreOutage(error.cause)
  );
}
