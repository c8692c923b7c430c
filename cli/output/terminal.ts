import { styleText } from 'node:util';
import { IndexloomError } from '@/lib/model/errors';

const MARKS = {
  ok: ['green', '✓'],
  warning: ['yellow', '!'],
  error: ['red', '✗'],
  info: ['dim', '·'],
} as const;
export type Tone = keyof typeof MARKS;

export function styled(style: Parameters<typeof styleText>[0], text: string): string {
  const hasColours = process.stderr.isTTY && process.stderr.hasColors();
  return hasColours ? styleText(style, text, { validateStream: false }) : text;
}

/** Names and values come from databases and engines, and must not be able to steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** One marked line on standard error, with its details indented under it. */
export function say(tone: Tone, headline: string, ...details: (string | undefined)[]): void {
  const [colour, mark] = MARKS[tone];
  const lines = [headline, ...details].filter(Boolean).join('\n');
  process.stderr.write(`${styled(colour, mark)} ${printable(lines).replaceAll('\n', '\n  ')}\n`);
}

/** Writes to standard output at the reader's pace. False once the reader has gone. */
export function emit(data: string | Uint8Array): Promise<boolean> {
  return new Promise((resolve, reject) =>
    process.stdout.write(data, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === 'EPIPE') resolve(!error);
      else reject(new IndexloomError('output_closed', `Cannot write to standard output: ${error.message}.`));
    }),
  );
}

export function emitJson(value: unknown, indent?: number): Promise<boolean> {
  return emit(`${JSON.stringify(value, null, indent)}\n`);
}
