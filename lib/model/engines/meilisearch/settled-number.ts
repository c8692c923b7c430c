const MAX_U64 = 2n ** 64n - 1n;
const MAX_POWER = 308;
const MAX_PASSES = 64;

/**
 * Meilisearch reads a decimal quickly rather than exactly, and again each time that it handles the document, so the
 * last digits wander. Rounding cannot hide that, since two neighbours may round apart. Reading again until nothing
 * changes does: the number that was sent and the one that comes back end in the same place.
 */
export function settledNumber(text: string): number {
  const seen: number[] = [];
  let value = read(text);
  while (!seen.includes(value) && seen.length < MAX_PASSES) {
    seen.push(value);
    value = read(Number.isInteger(value) && Math.abs(value) < 1e16 ? value.toFixed(1) : value.toExponential());
  }
  return Math.min(value, ...seen.slice(seen.indexOf(value)));
}

/** As many digits as fit in 64 bits, then one multiplication or division in floating point. */
function read(text: string): number {
  const [, sign, whole = '0', fraction = '', power = '0'] = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  const digits = (whole + fraction).replace(/^0+/, '');
  const kept = digits.slice(0, BigInt(digits.slice(0, 20)) > MAX_U64 ? 19 : 20);
  const exponent = Number(power) - fraction.length + digits.length - kept.length;
  if (Math.abs(exponent) > MAX_POWER) return Number(text);
  const scale = Number(`1e${Math.abs(exponent)}`);
  return (sign ? -1 : 1) * (exponent < 0 ? Number(kept) / scale : Number(kept) * scale);
}
