import { sumBy } from 'es-toolkit';

const NEWLINE = 10;

/** Lines in one buffer, each copied once. */
export function ndjson(lines: (string | Uint8Array)[]): Buffer {
  const buffer = Buffer.allocUnsafe(sumBy(lines, (line) => Buffer.byteLength(line) + 1));
  let offset = 0;
  for (const line of lines) {
    if (typeof line === 'string') offset += buffer.write(line, offset);
    else {
      buffer.set(line, offset);
      offset += line.length;
    }
    buffer[offset++] = NEWLINE;
  }
  return buffer;
}
